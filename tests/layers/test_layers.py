"""The sources keep to their layers, and the check notices a file that does not."""

import tempfile
import unittest
from pathlib import Path

import layers

ROOT = Path(__file__).resolve().parents[2]


def errors_of_tree_with(path: str, header: str) -> list[str]:
    with tempfile.TemporaryDirectory() as root:
        file = Path(root, path)
        file.parent.mkdir(parents=True)
        file.write_text(f"#pragma once\n#include {header}\n")
        return layers.errors(Path(root))


class Layers(unittest.TestCase):
    maxDiff = None

    def test_the_sources_keep_to_their_layers(self) -> None:
        self.assertTrue(layers.sources(ROOT))
        self.assertEqual(layers.errors(ROOT), [])

    def test_a_folder_may_include_all_that_those_below_it_may(self) -> None:
        for header in ('"checker/search/b.hpp"', '"frontend/base/place.hpp"', "<xxhash.h>", "<vector>"):
            self.assertEqual(errors_of_tree_with("checker/search/a.hpp", header), [])

    def test_a_folder_may_not_include_one_above_it(self) -> None:
        self.assertEqual(errors_of_tree_with("por/a.hpp", '"checker/machine/b.hpp"'),
                         ["por/a.hpp:2: por may not include checker/machine"])

    def test_a_folder_may_not_include_one_beside_it(self) -> None:
        self.assertEqual(errors_of_tree_with("frontend/ir/deep/a.cpp", "<frontend/heddle/syntax/b.hpp>"),
                         ["frontend/ir/deep/a.cpp:2: frontend/ir may not include frontend/heddle/syntax"])

    def test_a_tool_may_not_go_round_the_library(self) -> None:
        self.assertEqual(errors_of_tree_with("checker/tools/cli/a.cpp", '"checker/search/b.hpp"'),
                         ["checker/tools/cli/a.cpp:2: checker/tools/cli may not include checker/search"])

    def test_a_library_stays_in_its_folders(self) -> None:
        for folder, header, library in (("checker/store", "<tbb/task_arena.h>", "TBB"),
                                        ("checker/search", "<sys/mman.h>", "POSIX"),
                                        ("checker/report", "<CLI/CLI.hpp>", "CLI11"),
                                        ("checker/search", "<nlohmann/json.hpp>", "nlohmann_json"),
                                        ("frontend/ir", "<boost/dynamic_bitset.hpp>", "Boost")):
            self.assertEqual(errors_of_tree_with(f"{folder}/a.cpp", header),
                             [f"{folder}/a.cpp:2: {folder} may not include {library}"])

    def test_a_relative_path_does_not_get_round_the_table(self) -> None:
        for header in ('"../syntax/b.hpp"', '"frontend/ir/../syntax/b.hpp"'):
            self.assertEqual(len(errors_of_tree_with("frontend/ir/a.cpp", header)), 1)

    def test_every_source_is_listed(self) -> None:
        self.assertEqual(layers.unlisted(ROOT), [])

    def test_a_source_that_is_not_listed_is_noticed(self) -> None:
        with tempfile.TemporaryDirectory() as root:
            Path(root, "por").mkdir()
            for name in ("CMakeLists.txt", "por/a.cpp", "por/b.cpp"):
                Path(root, name).touch()
            Path(root, "por/sources.cmake").write_text("set(sources\n  a.cpp\n)\n")
            self.assertEqual(layers.unlisted(Path(root)), ["por/b.cpp"])

    def test_a_new_folder_must_be_added_to_the_table(self) -> None:
        self.assertEqual(errors_of_tree_with("checker/new/a.cpp", "<vector>"),
                         ["checker/new/a.cpp: its folder is not in the table of layers"])


if __name__ == "__main__":
    unittest.main()
