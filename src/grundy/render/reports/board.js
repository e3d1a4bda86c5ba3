// Plays on the solved graph that board.py wrote. Text reaches the page only through textContent.
"use strict";

function setUp(graph) {
  const { nodes } = graph;
  const byId = (id) => document.getElementById(id);
  // A turn is { at, isYours, banned, log }; `banned` holds the options that are forbidden in it.
  let turn;
  let earlier = [];

  function element(tag, text = "") {
    const made = document.createElement(tag);
    made.textContent = text;
    return made;
  }

  // The options from best to worst for the mover: quickest win first, longest resistance last.
  function ranked(at) {
    const worth = { loss: 0, draw: 1, unknown: 2, win: 3 };
    return [...nodes[at].options].sort((first, second) => {
      const [a, b] = [nodes[first], nodes[second]];
      const sooner = a.outcome === "win" ? b.rank - a.rank : a.rank - b.rank;
      return worth[a.outcome] - worth[b.outcome] || sooner;
    });
  }

  // Under misere play one option is left, since a mover without any would win.
  function bestToForbid(at) {
    const options = ranked(at);
    return options.slice(0, Math.min(graph.forbidden, options.length - Number(graph.misere)));
  }

  const allowed = ({ at, banned }) => ranked(at).filter((option) => !banned.includes(option));

  function action(option) {
    const { end, label, pass } = nodes[option];
    const ends = { WIN: "end the game and win", LOSS: "end the game and lose" };
    return end ? ends[label] || "end the game in a draw" : label + (pass ? ", and move again" : "");
  }

  function arrive(at, isYours, log) {
    if (nodes[at].pass && nodes[at].options) return arrive(nodes[at].options[0], !isYours, log);
    const isBlocked = isYours && graph.forbidden > 0 && nodes[at].options?.length > 0;
    return { at, isYours, log, banned: isBlocked ? bestToForbid(at) : [] };
  }

  function moved(from, option) {
    const verb = nodes[option].end ? "" : `move${from.isYours ? "" : "s"} to `;
    const line = `${from.isYours ? "You" : "grundy"}${verb ? " " : ": "}${verb}${action(option)}`;
    const next = arrive(option, !from.isYours, [...from.log, line]);
    return nodes[option].end ? { ...next, before: from.at } : next;
  }

  // Returns the last words of a game that is over, or null. The bans on grundy count once `isSet`.
  function ending(it, isSet = it.isYours || it.isSet) {
    const node = nodes[it.at];
    const verdict = (moverWins) => (moverWins === it.isYours ? "You win." : "grundy wins.");
    if (node.end) return node.outcome === "draw" ? "It is a draw." : verdict(node.outcome === "win");
    if (!node.options || node.outcome === "unknown") {
      return "Play has left the positions that this page has solved. Undo, or restart.";
    }
    if ((isSet ? allowed(it) : node.options).length > 0) return null;
    return `${it.isYours ? "You have" : "grundy has"} no move. ${verdict(graph.misere)}`;
  }

  // grundy plays for as long as it is to move, but waits while you may forbid options. Moving
  // again for ever is a draw, so it also waits when it comes back to a position.
  function answered(it) {
    const seen = new Set();
    while (!it.isYours && !ending(it) && (it.isSet || !graph.forbidden) && !seen.has(it.at)) {
      seen.add(it.at);
      it = moved(it, allowed(it)[0]);
    }
    return it;
  }

  function advance(next) {
    earlier.push(turn);
    turn = answered(next);
    show();
  }

  function choose(option) {
    if (turn.isYours) return advance(moved(turn, option));
    const others = turn.banned.filter((it) => it !== option);
    const isNew = others.length === turn.banned.length;
    turn = { ...turn, banned: isNew ? [...others, option].slice(-graph.forbidden) : others };
    show();
  }

  function prompt() {
    if (!turn.isYours && !graph.forbidden) return "grundy can move again for ever, which is a draw.";
    if (!turn.isYours) return `Forbid up to ${graph.forbidden} of grundy's options, then let it move.`;
    return turn.banned.length ? "Your move. grundy forbids what is struck out." : "Your move.";
  }

  function moveButton(option) {
    const button = element("button", action(option));
    const isBanned = turn.banned.includes(option);
    button.type = "button";
    button.dataset.option = option;
    button.classList.toggle("forbidden", isBanned);
    button.disabled = turn.isYours ? isBanned : !graph.forbidden;
    if (!turn.isYours) button.setAttribute("aria-pressed", isBanned);
    button.addEventListener("click", () => choose(option));
    return button;
  }

  function counters([name, count]) {
    const row = element("div");
    row.append(...Array.from({ length: count }, () => element("i")));
    return [element("span", name), row];
  }

  function fill(id, children) {
    const all = document.createDocumentFragment();
    for (const child of children) all.append(child);
    byId(id).replaceChildren(all);
  }

  function show() {
    const node = nodes[turn.before ?? turn.at];
    const over = ending(turn);
    const hadFocus = byId("moves").contains(document.activeElement);
    const isShown = !over || turn.banned.length > 0;
    const last = turn.log.at(-1)?.startsWith("grundy") ? `${turn.log.at(-1)}. ` : "";
    byId("position").textContent = node.label;
    byId("status").textContent = last + (over || prompt());
    byId("advice").textContent = "";
    fill("counters", (node.rows || []).flatMap(counters));
    fill("moves", isShown ? nodes[turn.at].options.map(moveButton) : []);
    fill("log", turn.log.map((line) => element("li", line)));
    if (over) for (const button of byId("moves").children) button.disabled = true;
    byId("go").hidden = turn.isYours || Boolean(over) || !graph.forbidden;
    byId("hint").disabled = Boolean(over) || !(turn.isYours || graph.forbidden);
    byId("undo").disabled = earlier.length === 0;
    if (hadFocus) byId("moves").querySelector("button:enabled")?.focus({ preventScroll: true });
  }

  function hint() {
    const best = turn.isYours ? allowed(turn).slice(0, 1) : bestToForbid(turn.at);
    const { outcome } = nodes[turn.at];
    const isWon = (outcome === "win") === turn.isYours;
    const prospect = outcome === "draw" ? "hold a draw" : isWon ? "win" : "only resist";
    const listed = best.map(action).join("; ") || "nothing";
    for (const button of byId("moves").children) {
      button.classList.toggle("hinted", best.includes(Number(button.dataset.option)));
    }
    byId("moves").querySelector(".hinted")?.scrollIntoView({ block: "nearest" });
    byId("advice").textContent =
      `Against perfect play you can ${prospect}. ${turn.isYours ? "Choose" : "Forbid"}: ${listed}`;
  }

  function restart() {
    earlier = [];
    turn = answered(arrive(Number(byId("start").value), !byId("second").checked, []));
    show();
  }

  fill("start", graph.starts.map((at) => new Option(nodes[at].label, at, false, at === graph.first)));
  byId("start").addEventListener("change", restart);
  byId("second").addEventListener("change", restart);
  byId("restart").addEventListener("click", restart);
  byId("hint").addEventListener("click", hint);
  byId("go").addEventListener("click", () => advance({ ...turn, isSet: true }));
  byId("undo").addEventListener("click", () => {
    turn = earlier.pop();
    show();
  });
  byId("board").hidden = false;
  restart();
}

const data = document.getElementById("graph");
if (data) setUp(JSON.parse(data.textContent));
