// Draws the ring of hands and piles, and steps it turn by turn.
"use strict";

/** @typedef {number | string | null} Card A card that cannot be known is null. */
/** @typedef {[number, number, Card, ?number, Card, number]} Turn
 * Player, from, drawn, to, discarded, line. A draw with no discard has no `to`. */
/** @typedef {Object} Picture
 * @property {number} skipped
 * @property {Card[][]} hands
 * @property {Card[][]} piles
 * @property {Turn[]} turns */
/** @typedef {Object} Game A game as far as one finding, or a whole one.
 * @property {string} name
 * @property {Picture} picture
 * @property {number[]} claims The players who have claimed the win by its last turn.
 * @property {?string} fault
 * @property {?string} severity
 * @property {?number} player The player at fault.
 * @property {?[number, Card[]]} pile The pile at fault, and what its listing says.
 * @property {boolean} is_over Whether its last turn is the game's last.
 * @property {?number} next_line The line at fault, if it comes after these turns. */

/** @type {Game[]} */
const games = JSON.parse(document.getElementById("data").textContent);
const ring = document.getElementById("ring");
const chooser = /** @type {HTMLSelectElement} */ (document.getElementById("games"));
const slider = /** @type {HTMLInputElement} */ (document.getElementById("turn"));
/** A ring that would be drawn smaller than this is laid out in rows, so that it can be read. */
const MIN_SCALE = 0.72;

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
    if (to === null) continue;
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
  const transform = `translate(${x - inner[0] / 2} ${y - inner[1] / 2 + 10})`;
  const box = add(ring, "g", { class: kind, transform });
  const frame = { x: -8, y: -28, width: inner[0] + 16, height: inner[1] + 36, rx: 10 };
  add(box, "rect", { class: "box", ...frame });
  add(box, "text", { class: "title", x: inner[0] / 2, y: -13 }, title);
  faces.forEach(({ text, fresh, gap }, place) => {
    const at = `translate(${(place % 4) * (width + 3)} ${Math.floor(place / 4) * (height + 3)})`;
    const look = gap ? "gap" : fresh ? "card fresh" : "card";
    const card = add(box, "g", { class: look, transform: at });
    add(card, "rect", { width, height, rx: 4 });
    const squeeze =
      text.length > 2 ? { textLength: width - 4, lengthAdjust: "spacingAndGlyphs" } : {};
    add(card, "text", { x: width / 2, y: height / 2, ...squeeze }, text);
  });
}

/** @param {Game} game @param {number} count @returns {string} */
function caption(game, count) {
  const { claims, fault, pile, is_over, next_line } = game;
  const { turns, skipped } = game.picture;
  const [sentences, last] = [[], skipped + count];
  if (count === turns.length && next_line) {
    const when = last ? `turn ${last}` : "the deal";
    sentences.push(`After ${when}, player ${game.player + 1} comes to line ${next_line}.`);
  } else if (count === turns.length && is_over) {
    sentences.push(last ? `The game ends after turn ${last}.` : "The game ends at the deal.");
  } else if (count > 0) {
    const [player, from, drawn, to, discarded, line] = turns[count - 1];
    const discard = to === null ? "" : ` and discards a ${discarded} to pile ${to + 1}`;
    const draws = `player ${player + 1} draws a ${drawn} from pile ${from + 1}`;
    sentences.push(`Turn ${last}: ${draws}${discard} (line ${line}).`);
  } else {
    sentences.push(skipped ? `After turn ${skipped}.` : "The deal.");
  }
  if (count < turns.length) return sentences[0];
  if (fault) sentences.push(`${fault[0].toUpperCase()}${fault.slice(1)}.`);
  else if (claims.length === 1) sentences.push(`Player ${claims[0] + 1} wins.`);
  if (pile) {
    const listed = pile[1].length > 12 ? [...pile[1].slice(0, 12), "…"] : pile[1];
    const cards = listed.join(" ") || "empty";
    sentences.push(`The picture shows pile ${pile[0] + 1} as the turns leave it,`);
    sentences.push(`but the file lists it as ${cards}.`);
  }
  return sentences.join(" ");
}

/** Clears the picture and draws its ground.
 * @param {number} players @param {string} label
 * @returns {(seat: number, isPile: boolean) => number[]} The centre of each box. */
function layOut(players, label) {
  const radius = Math.max(players > 2 ? 205 : 135, 50 * players);
  const isRing = ring.parentElement.clientWidth / (2 * radius + 160) >= MIN_SCALE;
  const frame = isRing
    ? [-radius - 80, -radius - 62, 2 * radius + 160, 2 * radius + 124]
    : [0, 0, 320, 112 * players];
  ring.replaceChildren();
  ring.setAttribute("viewBox", frame.join(" "));
  ring.style.maxWidth = `${frame[2]}px`;
  if (!isRing) {
    for (let seat = 0; seat < players; seat++) {
      add(ring, "text", { class: "title", x: 148, y: 56 + 112 * seat }, "→");
    }
    return (seat, isPile) => [isPile ? 68 : 240, 56 + 112 * seat];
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
  const { turns, skipped } = game.picture;
  const [hands, piles] = tableAfter(game.picture, count);
  const atEnd = count === turns.length;
  const showsNoTurn = atEnd && (game.is_over || game.next_line);
  const [player, from, drawn, to] = (showsNoTurn ? null : turns[count - 1]) ?? [];
  const place = layOut(hands.length, skipped + count ? `turn ${skipped + count}` : "start");
  const wrong = ` wrong ${game.severity}`;
  piles.forEach((cards, seat) => {
    let kind = seat === from || seat === to ? "pile active" : "pile";
    if (atEnd && seat === game.pile?.[0]) kind += wrong;
    const moved = seat === to ? cards.length - 1 : -1;
    drawBox(place(seat, true), kind, `pile ${seat + 1}`, cards, moved);
  });
  hands.forEach((cards, seat) => {
    const claims = atEnd && game.claims.includes(seat);
    let kind = `hand${seat === player ? " active" : ""}${claims ? " winner" : ""}`;
    if (atEnd && seat === game.player) kind += wrong;
    const title = `player ${seat + 1}${claims ? ": “I win”" : ""}`;
    const moved = seat === player ? cards.lastIndexOf(drawn) : -1;
    drawBox(place(seat, false), kind, title, cards, moved);
  });
  const words = document.getElementById("caption");
  words.textContent = caption(game, count);
  words.className = atEnd && game.fault ? wrong : "";
}

/** Shows a game, at its last turn unless another is given.
 * @param {number} game @param {number} [turn] @returns {void} */
function showGame(game, turn = Infinity) {
  const last = games[game].picture.turns.length;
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
    slider.focus({ preventScroll: true });
  });
}
addEventListener("resize", draw);
// The page may have been written again since the reader was last here.
if (games[history.state?.game]) showGame(history.state.game, history.state.turn);
else showGame(0);
