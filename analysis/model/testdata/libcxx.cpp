// Makes clang declare what libc++ keeps out of line.
#include <algorithm>
#include <condition_variable>
#include <fstream>
#include <iostream>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>

template <class... T> void numbers(std::iostream &io, T... value) {
  (io << ... << value);
  (io >> ... >> value);
  (std::sort(&value, &value + 1), ...);
  (std::to_string(value), ...);
}

void use(std::string &s, const std::string &t, char *c, size_t n, std::iostream &io, std::weak_ptr<int> &weak) {
  s = t, s = 'c', s = "c" + t, s = std::string(t, n, n);
  s.append(c).append(c, n).append(n, 'c').append(t, n, n).assign(c).assign(c, n).assign(n, 'c').assign(t, n, n);
  s.insert(n, c).insert(n, c, n).insert(n, n, 'c').insert(n, t, n, n).erase(n, n).insert(s.begin(), 'c');
  s.replace(n, n, c).replace(n, n, c, n).replace(n, n, n, 'c').replace(n, n, t, n, n);
  s.resize(n, 'c'), s.reserve(n), s.push_back(s.at(n) + t.at(n)), t.copy(c, n);
  t.find('c'), t.rfind('c'), t.find(c, n, n), t.rfind(c, n, n), t.find_first_of(c, n, n), t.find_last_not_of(c, n, n);
  t.compare(c), t.compare(n, n, c), t.compare(n, n, c, n), t.compare(n, n, t, n, n);
  std::stoi(t), std::stoul(t), std::stod(t);

  numbers(io, short(), 0, 0u, 0l, 0ul, 0ll, 0.f, 0.);
  io.read(c, n).get(c, n).get(*c).getline(c, n).ignore(n), io.write(c, n).put('c').flush() << c;
  std::ifstream in(t), again(c);
  s = std::ostringstream().str();

  std::mutex mutex;
  std::unique_lock<std::mutex> lock(mutex);
  std::condition_variable().wait(lock);
  std::once_flag once;
  std::call_once(once, [] {});
  std::thread([&] { weak.lock(); }).join();
  weak = std::make_shared<int>();
}
