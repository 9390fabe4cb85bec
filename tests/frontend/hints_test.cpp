#include <string>
#include <vector>

#include "tests/frontend/support.hpp"

namespace heddle::test {
namespace {

/// `wrong` gets one error, which suggests `hint`. The text `right` follows it, and must compile.
struct Hint {
  std::string wrong;
  std::string hint;
  std::string right;
};

}  // namespace

TEST_CASE("what a hint suggests for a statement compiles") {
  const std::string more = "Node lock; thread t; int y; void f() { }";
  const std::vector<Hint> hints{
      {"lock.notifyAll();", "notify_all(lock)", "notify_all(lock);"},
      {"lock.notify();", "notify(lock)", "notify(lock);"},
      {"lock.wait();", "wait(lock)", "wait(lock);"},
      {"s.acquire();", "down(s)", "down(s);"},
      {"s.release();", "up(s)", "up(s);"},
      {"m.lock();", "lock(m)", "lock(m);"},
      {"m.unlock();", "unlock(m)", "unlock(m);"},
      {"b = m.tryLock();", "trylock(m)", "b = trylock(m);"},
      {"c.await();", "wait(c, m)", "wait(c, m);"},
      {"c.signal();", "signal(c)", "signal(c);"},
      {"c.signalAll();", "broadcast(c)", "broadcast(c);"},
      {"t.join();", "join(t)", "join(t);"},
      {"x = Math.min(x, y);", "min(a, b)", "int a, b; x = min(a, b);"},
      {"x = Math.abs(x);", "abs(a)", "int a; x = abs(a);"},
      {"x = Math.random();", "choose(low..high)", "int low, high; x = choose(low..high);"},
      {"x = y = 0;", "y = 0; x = y;", "y = 0; x = y;"},
      {"List<int> items;", "list<int>", "list<int> items;"},
      {"Map<int, int> items;", "map<int, int>", "map<int, int> items;"},
      {"go f();", "spawn f();", "spawn f();"},
      {"channel<int> c; select { case y = receive(c): }",
       "case int y = receive(c):", "channel<int> c; select { case int y = receive(c): }"},
      {"p->key = 1;", ".", "p.key = 1;"},
      {"cas(new int[1][0], 0, 1);", "new int[n][]", "int n; int[][] rows = new int[n][];"},
      {"int[] row; cas(row[0], 0, 1);", "volatile<int>[]", "volatile<int>[] row; cas(row[0], 0, 1);"},
  };
  for (const Hint& each : hints) {
    check_refused(in_thread(each.wrong, more), "`" + each.hint + "`");
    CHECK(each.right.find(each.hint) != std::string::npos);
    check_accepted(in_thread(each.right, more));
  }
}

TEST_CASE("what a hint suggests for a declaration compiles") {
  check_refused(in_thread("", "Object lock;"), "`struct Object { }`");
  check_accepted(in_thread("synchronized (lock) { }", "struct Object { } Object lock = new Object();"));
  check_refused(in_thread("", "List<int> items;"), "`list<int>`");
  check_refused(in_thread("", "volatile<int> y;"), "`volatile int x`");
}

TEST_CASE("what has no counterpart is to be left out") {
  check_refused(in_thread("$Thread.sleep(10);"), "leave it out");
  check_refused(in_thread("$defer unlock(m);"), "no `defer`");
  check_refused(in_thread("$System.out.println(\"hello\");"), "a model prints nothing");
  check_refused("$import java.util.*;\n" + in_thread(""), "leave this line out");
}

}  // namespace heddle::test
