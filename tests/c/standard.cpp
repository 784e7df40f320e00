// Small programs, one for each argument. A comment says what each faulty one must be told.
#include <atomic>
#include <cassert>
#include <condition_variable>
#include <cstring>
#include <future>
#include <iostream>
#include <latch>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <sstream>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

// Two threads run the body, as 0 and 1, and are joined.
#define CASE(name) static void name(long me)

static std::mutex first, second;
static std::shared_mutex shared;
static std::condition_variable changed;
static std::atomic<int> flag;
static std::vector<long> items;
static std::string words;
static int total;

CASE(waits_on_a_condition) {
    std::unique_lock held(first);
    if (me) items.push_back(1), changed.notify_one();
    while (!changed.wait_for(held, 1h, [] { return !items.empty(); })) {}
}

CASE(takes_two_locks) {
    std::scoped_lock held(me ? first : second, me ? second : first);
    total++;
}

CASE(shares_a_lock) {
    std::unique_lock{shared}, void();
    std::shared_lock held(shared);
    std::ostringstream line;
    line << "thread " << me << " sees " << total << '\n';
    std::cout << line.str() << me << std::endl;
}

CASE(uses_futures) {
    auto shared = std::make_shared<std::string>(40, 'x');
    auto size = std::async(std::launch::async, [shared] { return shared->size(); });
    auto fails = std::async(std::launch::async, [me] { return std::stol(me ? "x" : "1"); });
    assert(size.get() == 40);
    try {
        assert(fails.get() == 1);
    } catch (const std::invalid_argument &) {
        assert(me);
    }
}

CASE(sets_up_once) {
    static std::vector<int> table(3, 7);
    static std::once_flag once;
    thread_local std::string own(40, 'x');
    std::call_once(once, [] { total = 7; });
    own += 'y', assert(table[me] == total);
}

CASE(waits_on_atomics) {
    static std::latch both(2);
    static std::binary_semaphore turn(1);
    turn.acquire(), total++, turn.release(), both.arrive_and_wait();
    if (me) std::this_thread::sleep_for(2s), flag = total, flag.notify_all();
    flag.wait(0);
    std::jthread([](std::stop_token it) { while (!it.stop_requested()) std::this_thread::yield(); });
}

CASE(races_on_a_vector) { // data-race: `items`
    items.push_back(me);
}

CASE(races_on_a_string) { // data-race: words.append
    words.append(3, 'a' + me), words.append("some more than fits in place");
}

CASE(locks_in_two_orders) { // finishes: std::lock_guard inner
    std::lock_guard outer(me ? first : second);
    std::lock_guard inner(me ? second : first);
}

CASE(throws) { // finishes: std::out_of_range
    if (me) total = items.at(3);
}

CASE(forgets_to_join) { // finishes: without an active exception
    if (me) std::thread([] {});
}

int main(int, char **arguments) {
    void (*body)(long) = nullptr;
    CASES
    std::thread one(body, 0), other(body, 1);
    one.join(), other.join();
}
