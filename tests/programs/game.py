"""A correct solution to the n-player sheet, for testing build and run commands."""

import queue
import threading
from typing import Optional


def read_deck() -> list[int]:
    while True:
        try:
            players = int(input("Number of players: "))
            with open(input("Location of the pack: ")) as file:
                deck = [int(line) for line in file]
            if players > 0 and len(deck) == 8 * players and min(deck) >= 0:
                return deck
        except (OSError, ValueError):
            pass
        print("That is not a valid game.")


def spaced(cards: list[int]) -> str:
    return " ".join(map(str, cards))


class Game:
    def __init__(self, deck: list[int]) -> None:
        self.count = n = len(deck) // 8
        self.hands = [deck[i : 4 * n : n] for i in range(n)]
        self.piles: list[queue.Queue[Optional[int]]] = [queue.Queue() for _ in range(n)]
        for place, card in enumerate(deck[4 * n :]):
            self.piles[place % n].put(card)
        self.logs = [[f"player {i + 1} initial hand {spaced(self.hands[i])}"] for i in range(n)]
        self.winner = 0
        self.lock = threading.Lock()

    def claim(self, i: int) -> None:
        with self.lock:
            if len(set(self.hands[i])) == 1 and not self.winner:
                self.winner = i + 1
                for pile in self.piles:
                    pile.put(None)

    def play(self, i: int) -> None:
        hand, right = self.hands[i], (i + 1) % self.count
        while not self.winner and (drawn := self.piles[i].get()) is not None:
            hand.append(drawn)
            discarded = next(card for card in hand if card != i + 1)
            hand.remove(discarded)
            self.piles[right].put(discarded)
            self.logs[i] += [
                f"player {i + 1} draws a {drawn} from deck {i + 1}",
                f"player {i + 1} discards a {discarded} to deck {right + 1}",
                f"player {i + 1} current hand is {spaced(hand)}",
            ]
            self.claim(i)

    def report(self, i: int) -> None:
        me, winner = f"player {i + 1}", f"player {self.winner}"
        news = f"{me} wins" if me == winner else f"{winner} has informed {me} that {winner} has won"
        closing = [news, f"{me} exits", f"{me} final hand: {spaced(self.hands[i])}"]
        with open(f"player{i + 1}_output.txt", "w") as file:
            print(*self.logs[i], *closing, sep="\n", file=file)
        with open(f"deck{i + 1}_output.txt", "w") as file:
            cards = [card for card in self.piles[i].queue if card is not None]
            print(f"deck{i + 1} contents: {spaced(cards)}", file=file)


def main() -> None:
    game = Game(read_deck())
    seats = range(game.count)
    for i in seats:
        game.claim(i)
    threads = [threading.Thread(target=game.play, args=(i,)) for i in seats]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for i in seats:
        game.report(i)
    print(f"player {game.winner} wins")


main()
