// Draws the ring of hands and piles, and steps it turn by turn.
"use strict";

/** @typedef {number | string | null} Card A card that cannot be known is null. */
/** @typedef {[number, number, Card, number, Card, number]} Turn Player, from, drawn, to, discarded, line. */
/** @typedef {Object} Picture
 * @property {number} skipped
 * @property {Card[][]} hands
 * @property {Card[][]} piles
 * @property {Turn[]} turns
 * @property {boolean} stops_at_fault */
/** @typedef {Object} Game
 * @property {string} name
 * @property {Picture} picture
 * @property {?number} winner
 * @property {?string} fault */

/** @type {Game[]} */
const games = JSON.parse(document.getElementById("data").textContent);
const ring = document.getElementById("ring");
const chooser = /** @type {HTMLSelectElement} */ (document.getElementById("games"));
const slider = /** @type {HTMLInputElement} */ (document.getElementById("turn"));

/** The hands and piles after `count` turns.
 * @param {Picture} picture @param {number} count @returns {Card[][][]} */
function tableAfter(picture, count) {
  const [hands, piles] = structuredClone([picture.hands, picture.piles]);
  /** @type {(cards: Card[], card: Card) => void} */
  const take = (cards, card) => {
    const place = cards.indexOf(cards.includes(card) ? card : null);
    if (place >= 0) cards.splice(place, 1);
  };
  for (const [player, from, drawn, to, discarded] of picture.turns.slice(0, count)) {
    take(piles[from], drawn);
    hands[player].push(drawn);
    take(hands[player], discarded);
    piles[to].push(discarded);
  }
  return [hands, piles];
}

/** @param {Element} parent @param {string} name @param {Object<string, string | number>} attributes
 * @param {string} [text] @returns {Element} */
function add(parent, name, attributes, text = "") {
  const element = parent.appendChild(document.createElementNS(ring.namespaceURI, name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  element.textContent = text;
  return element;
}

/** A titled box of cards, four to a row. Of a long pile, the middle is left out.
 * @param {number[]} centre @param {string} kind @param {string} title @param {Card[]} cards
 * @param {number} moved The place of the card that just came, or -1. @returns {void} */
function drawBox([x, y], kind, title, cards, moved) {
  const [width, height] = kind.startsWith("hand") ? [30, 40] : [24, 30];
  let faces = cards.map((card, place) => ({ text: `${card ?? "?"}`, fresh: place === moved }));
  if (faces.length > 8) {
    faces = [...faces.slice(0, 6), { text: `+${faces.length - 7}`, gap: true }, faces.at(-1)];
  }
  const inner = [4 * (width + 3) - 3, Math.max(1, Math.ceil(faces.length / 4)) * (height + 3) - 3];
  const box = add(ring, "g", { class: kind, transform: `translate(${x - inner[0] / 2} ${y - inner[1] / 2 + 10})` });
  add(box, "rect", { class: "box", x: -8, y: -28, width: inner[0] + 16, height: inner[1] + 36, rx: 10 });
  add(box, "text", { class: "title", x: inner[0] / 2, y: -13 }, title);
  faces.forEach(({ text, fresh, gap }, place) => {
    const at = `translate(${(place % 4) * (width + 3)} ${Math.floor(place / 4) * (height + 3)})`;
    const card = add(box, "g", { class: gap ? "gap" : fresh ? "card fresh" : "card", transform: at });
    add(card, "rect", { width, height, rx: 4 });
    const squeeze = text.length > 2 ? { textLength: width - 4, lengthAdjust: "spacingAndGlyphs" } : {};
    add(card, "text", { x: width / 2, y: height / 2, ...squeeze }, text);
  });
}

/** @param {Game} game @param {number} count @returns {string} */
function caption({ picture, winner, fault }, count) {
  const { turns, skipped } = picture;
  let words = skipped ? `After turn ${skipped}.` : "The deal.";
  if (count > 0) {
    const [player, from, drawn, to, discarded, line] = turns[count - 1];
    words = `Turn ${skipped + count}: player ${player + 1} draws a ${drawn} from pile ${from + 1} ` +
      `and discards a ${discarded} to pile ${to + 1} (line ${line}).`;
  }
  if (count < turns.length) return words;
  if (fault) return `${words} ${picture.stops_at_fault ? "This" : "The game ends. This"} is wrong: ${fault}.`;
  return winner ? `${words} Player ${winner} wins.` : words;
}

/** @returns {void} */
function draw() {
  const [game, count] = [games[chooser.selectedIndex], slider.valueAsNumber];
  const [hands, piles] = tableAfter(game.picture, count);
  const [player, from, drawn, to] = game.picture.turns[count - 1] ?? [];
  const atEnd = count === game.picture.turns.length;
  const radius = Math.max(hands.length > 2 ? 205 : 135, 50 * hands.length);
  /** @type {(seat: number) => number[]} Pile i stands half a step before player i. */
  const place = (seat) => {
    const angle = (2 * Math.PI * seat) / hands.length;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  };
  ring.replaceChildren();
  ring.setAttribute("viewBox", `${-radius - 80} ${-radius - 58} ${2 * radius + 160} ${2 * radius + 116}`);
  add(ring, "circle", { class: "track", r: radius });
  add(ring, "text", { class: "clock", y: -8 }, "↻");
  add(ring, "text", { class: "title", y: 34 }, count ? `turn ${game.picture.skipped + count}` : "start");
  piles.forEach((cards, seat) => {
    const kind = seat === from || seat === to ? "pile active" : "pile";
    drawBox(place(seat - 0.5), kind, `pile ${seat + 1}`, cards, seat === to ? cards.length - 1 : -1);
  });
  hands.forEach((cards, seat) => {
    let kind = seat === player ? "hand active" : "hand";
    if (atEnd && seat === player && game.picture.stops_at_fault) kind = "hand wrong";
    else if (atEnd && !game.fault && seat + 1 === game.winner) kind = "hand winner";
    drawBox(place(seat), kind, `player ${seat + 1}`, cards, seat === player ? cards.lastIndexOf(drawn) : -1);
  });
  const words = document.getElementById("caption");
  words.textContent = caption(game, count);
  words.className = atEnd && game.fault ? "wrong" : "";
}

/** Opens the chosen game at its last turn. @returns {void} */
function openGame() {
  slider.max = `${games[chooser.selectedIndex].picture.turns.length}`;
  slider.value = slider.max;
  draw();
}

/** @param {number} turns @returns {void} */
function step(turns) {
  slider.valueAsNumber += turns;
  draw();
}

chooser.addEventListener("change", openGame);
slider.addEventListener("input", draw);
document.getElementById("back").addEventListener("click", () => step(-1));
document.getElementById("forward").addEventListener("click", () => step(1));
for (const link of document.querySelectorAll("[data-game]")) {
  link.addEventListener("click", () => {
    chooser.selectedIndex = Number(link.getAttribute("data-game"));
    openGame();
  });
}
openGame();
