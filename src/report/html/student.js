// Draws the ring of hands and piles, and steps it turn by turn.
"use strict";

/** @typedef {number | string | null} Card A card that cannot be known is null. */
/** @typedef {[number, number, Card, number, Card, ?number, ?number]} Turn
 * Player, from, drawn, to, discarded, and the lines of the two. Half a turn lacks one card. */
/** @typedef {Object} Scene As `scenes.rs` describes it. Older stores have only the first five.
 * @property {number} skipped
 * @property {Card[][]} hands
 * @property {Card[][]} piles
 * @property {Turn[]} turns
 * @property {number[]} claims
 * @property {number[]} [first]
 * @property {string} [after]
 * @property { {player: ?number, pile: ?number, half: ?string, named: ?number,
 *   written: ?Card[]} } [blame]
 * @property { {player: ?number, note: string, words: string}[]} [waits] */
/** @typedef { {file: ?string, line: ?number, message: string, severity: string} } Fault */
/** @typedef { {name: string, scene: Scene, fault: ?Fault} } Game */

/** @type {Game[]} */
const games = JSON.parse(document.getElementById("data").textContent);
const ring = document.getElementById("ring");
const chooser = /** @type {HTMLSelectElement} */ (document.getElementById("games"));
const slider = /** @type {HTMLInputElement} */ (document.getElementById("turn"));
/** A ring that would be drawn smaller than this is laid out in rows, so that it can be read. */
const MIN_SCALE = 0.72;

/** The hands and piles after `count` turns, and whether each half of the last one suited them.
 * @param {Scene} scene @param {number} count
 * @returns { {hands: Card[][], piles: Card[][], isTop: boolean, isHeld: boolean} } */
function tableAfter(scene, count) {
  const [hands, piles] = structuredClone([scene.hands, scene.piles]);
  let [isTop, isHeld] = [true, true];
  for (const [player, from, drawn, to, discarded] of scene.turns.slice(0, count)) {
    const [hand, pile] = [hands[player], piles[from]];
    const top = drawn === null ? 0 : pile.findIndex((card) => card === null || card === drawn);
    if (drawn !== null && top >= 0) pile.splice(top, 1);
    if (drawn !== null) hand.push(drawn);
    const held = discarded === null ? 0 : hand.indexOf(hand.includes(discarded) ? discarded : null);
    if (discarded !== null && held >= 0) hand.splice(held, 1);
    if (discarded !== null) piles[to].push(discarded);
    [isTop, isHeld] = [top === 0, held >= 0];
  }
  return { hands, piles, isTop, isHeld };
}

/** @param {Element} parent @param {string} name @param {Object<string, string | number>} attributes
 * @param {string} [text] @returns {Element} */
function add(parent, name, attributes, text = "") {
  const element = parent.appendChild(document.createElementNS(ring.namespaceURI, name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  element.textContent = text;
  return element;
}

/** A titled box of cards, four to a row, with a note below. Of a long pile, the middle is left out.
 * @param {number[]} centre @param { {kind: string, title: string, note?: string} } box
 * @param {Card[]} cards @param {[number, string]} moved The place of the card that just came, and
 * its look. @returns {void} */
function drawBox([x, y], { kind, title, note }, cards, [moved, look]) {
  const [width, height] = kind.startsWith("hand") ? [30, 40] : [24, 30];
  let faces = cards.map((card) => ({ text: `${card ?? "?"}`, look: "card" }));
  if (moved >= 0) faces[moved].look += ` ${look}`;
  if (faces.length > 8) {
    faces = [...faces.slice(0, 6), { text: `+${faces.length - 7}`, look: "gap" }, faces.at(-1)];
  }
  const inner = [4 * (width + 3) - 3, Math.max(1, Math.ceil(faces.length / 4)) * (height + 3) - 3];
  const transform = `translate(${x - inner[0] / 2} ${y - inner[1] / 2 + 10})`;
  const box = add(ring, "g", { class: kind, transform });
  const frame = { x: -8, y: -28, width: inner[0] + 16, height: inner[1] + 36, rx: 10 };
  add(box, "rect", { class: "box", ...frame });
  add(box, "text", { class: "title", x: inner[0] / 2, y: -13 }, title);
  if (note) add(box, "text", { class: "note", x: inner[0] / 2, y: inner[1] + 19 }, note);
  faces.forEach(({ text, look }, place) => {
    const at = `translate(${(place % 4) * (width + 3)} ${Math.floor(place / 4) * (height + 3)})`;
    const card = add(box, "g", { class: look, transform: at });
    add(card, "rect", { width, height, rx: 4 });
    const squeeze =
      text.length > 2 ? { textLength: width - 4, lengthAdjust: "spacingAndGlyphs" } : {};
    add(card, "text", { x: width / 2, y: height / 2, ...squeeze }, text);
  });
}

/** @param {Game} game @param {number} count @returns {string} */
function caption({ scene, fault }, count) {
  const { turns, skipped, claims, first = [1, 1], after = "The game ends here.", blame } = scene;
  const sentences = [skipped ? `After turn ${skipped}.` : "The deal."];
  if (count > 0) {
    const [player, from, drawn, to, discarded, ...lines] = turns[count - 1];
    const [drawLine, discardLine = ""] = lines.map((line) => (line ? ` (line ${line})` : ""));
    const pile = (half, seat) =>
      (count === turns.length && blame?.half === half ? blame.named : null) ?? seat + first[1];
    const halves = [
      drawn !== null && `draws a ${drawn} from pile ${pile("draw", from)}${drawLine}`,
      discarded !== null && `discards a ${discarded} to pile ${pile("discard", to)}${discardLine}`,
    ];
    const moves = halves.filter(Boolean).join(" and ");
    sentences[0] = `Turn ${skipped + count}: player ${player + first[0]} ${moves}.`;
  }
  if (count < turns.length) return sentences[0];
  sentences.push(after);
  if (!fault && claims.length === 1) sentences.push(`Player ${claims[0] + first[0]} wins.`);
  if (fault) {
    const isAtALine = (blame.player ?? blame.pile) !== null;
    const place = isAtALine ? ` (${fault.file}, line ${fault.line})` : "";
    sentences.push(`${fault.message[0].toUpperCase()}${fault.message.slice(1)}${place}.`);
  }
  if (fault && blame.written) {
    const written = brief(blame.written, 12);
    sentences.push(`The picture shows what the turns leave; the line has ${written}.`);
  }
  return sentences.filter(Boolean).join(" ");
}

/** @param {Card[]} cards @param {number} most @returns {string} */
function brief(cards, most) {
  return (cards.length > most ? [...cards.slice(0, most), "…"] : cards).join(" ") || "no cards";
}

/** Clears the picture and draws its ground.
 * @param {number} players @param {string} label
 * @returns {(seat: number, isPile: boolean) => number[]} The centre of each box. */
function layOut(players, label) {
  const radius = Math.max(players > 2 ? 205 : 135, 50 * players);
  const isRing = ring.parentElement.clientWidth / (2 * radius + 160) >= MIN_SCALE;
  const frame = isRing
    ? [-radius - 80, -radius - 66, 2 * radius + 160, 2 * radius + 156]
    : [0, -8, 320, 136 * players + 16];
  ring.replaceChildren();
  ring.setAttribute("viewBox", frame.join(" "));
  ring.style.maxWidth = `${frame[2]}px`;
  if (!isRing) {
    for (let seat = 0; seat < players; seat++) {
      add(ring, "text", { class: "title", x: 148, y: 56 + 136 * seat }, "→");
    }
    return (seat, isPile) => [isPile ? 68 : 240, 56 + 136 * seat];
  }
  add(ring, "circle", { class: "track", r: radius });
  add(ring, "text", { class: "clock", y: -8 }, "↻");
  add(ring, "text", { class: "title", y: 34 }, label);
  return (seat, isPile) => {
    // Each pile stands half a step before the player who draws from it.
    const angle = (2 * Math.PI * (isPile ? seat - 0.5 : seat)) / players;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  };
}

/** @returns {void} */
function draw() {
  const [game, count] = [games[chooser.selectedIndex], slider.valueAsNumber];
  const { turns, skipped, claims, first = [1, 1] } = game.scene;
  const { hands, piles, isTop, isHeld } = tableAfter(game.scene, count);
  const atEnd = count === turns.length;
  const { blame = {}, waits = [] } = atEnd ? game.scene : {};
  const [player, from, drawn = null, to, discarded = null] = turns[count - 1] ?? [];
  const place = layOut(hands.length, skipped + count ? `turn ${skipped + count}` : "start");
  const wrong = ` wrong ${game.fault?.severity}`;
  const written = blame.written ? `logged: ${brief(blame.written, 5)}` : "";
  piles.forEach((cards, seat) => {
    const isFed = discarded !== null && seat === to;
    const isActive = isFed || (drawn !== null && seat === from);
    const kind = `pile${isActive ? " active" : ""}${seat === blame.pile ? wrong : ""}`;
    const box = { kind, title: `pile ${seat + first[1]}`, note: seat === blame.pile && written };
    const look = isHeld && blame.half !== "discard" ? "fresh" : "misplayed";
    drawBox(place(seat, true), box, cards, [isFed ? cards.length - 1 : -1, look]);
  });
  hands.forEach((cards, seat) => {
    const wait = waits.find((it) => it.player === seat);
    const hasWon = atEnd && claims.includes(seat);
    const looks = [seat === player && " active", hasWon && " winner", wait && " waiting"];
    const kind = `hand${looks.filter(Boolean).join("")}${seat === blame.player ? wrong : ""}`;
    const title = `player ${seat + first[0]}${hasWon ? ": “I win”" : ""}`;
    const box = { kind, title, note: wait?.note || (seat === blame.player && written) };
    const moved = seat === player && drawn !== null ? cards.lastIndexOf(drawn) : -1;
    const look = isTop && blame.half !== "draw" ? "fresh" : "misplayed";
    drawBox(place(seat, false), box, cards, [moved, look]);
  });
  const item = ({ words }) =>
    Object.assign(document.createElement("li"), { textContent: words.replaceAll("`", "") });
  document.getElementById("waits").replaceChildren(...waits.filter((it) => it.words).map(item));
  const words = document.getElementById("caption");
  words.textContent = caption(game, count);
  words.className = atEnd && game.fault ? wrong : "";
  document.getElementById("return").hidden = !game.fault;
}

/** Shows a game, at its last turn unless another is given.
 * @param {number} game @param {number} [turn] @returns {void} */
function showGame(game, turn = Infinity) {
  const last = games[game].scene.turns.length;
  chooser.selectedIndex = game;
  slider.max = `${last}`;
  slider.valueAsNumber = Math.max(0, Math.min(turn, last));
  draw();
}

/** Like `showGame`, and Back will find it again.
 * @param {number} game @param {number} [turn] @returns {void} */
function go(game, turn) {
  showGame(game, turn);
  history.replaceState({ game, turn: slider.valueAsNumber }, "");
}

/** @param {number} turns @returns {void} */
function step(turns) {
  go(chooser.selectedIndex, slider.valueAsNumber + turns);
}

chooser.addEventListener("change", () => go(chooser.selectedIndex));
slider.addEventListener("input", () => step(0));
document.getElementById("back").addEventListener("click", () => step(-1));
document.getElementById("forward").addEventListener("click", () => step(1));
for (const button of document.querySelectorAll("[data-game]")) {
  button.addEventListener("click", () => {
    go(Number(button.getAttribute("data-game")));
    document.getElementById("game").scrollIntoView();
    slider.focus({ preventScroll: true, focusVisible: true });
  });
}
document.getElementById("return").addEventListener("click", () => {
  const button = document.querySelector(`[data-game="${chooser.selectedIndex}"]`);
  button.closest("article").scrollIntoView();
  button.focus();
});
addEventListener("resize", draw);
// The page may have been written again since the reader was last here.
if (games[history.state?.game]) showGame(history.state.game, history.state.turn);
else showGame(0);
