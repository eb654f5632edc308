// `break` and `continue` run every `finally` and close every iterator that they cross.
const log = [];
const closing = (name) => ({ [Symbol.iterator]: () => ({ next: () => ({ value: name }), return: () => ({ done: log.push(`closed ${name}`) }) }) });

outer: for (const round of [1, 2, 3]) {
  try {
    try {
      if (round === 2) break outer;
      continue outer;
    } finally {
      log.push(`inner ${round}`);
    }
  } finally {
    log.push(`outer ${round}`);
  }
}
for (const round of [1, 2]) {
  search: for (const a of closing('a')) for (const b of closing('b')) for (const key in { key: 1 }) break search;
  block: {
    for (const c of closing('c')) break block;
  }
  log.push(`round ${round}`);
}
console.log(log.join('\n'));
