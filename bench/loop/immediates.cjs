// Half a million loop turns, one immediate in each.
let n = 0;
(function turn() {
  if (++n < 5e5) setImmediate(turn);
  else console.log(n);
})();
