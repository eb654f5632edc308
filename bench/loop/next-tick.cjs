// Five million chained ticks.
let n = 0;
(function tick() {
  if (++n < 5e6) process.nextTick(tick);
  else console.log(n);
})();
