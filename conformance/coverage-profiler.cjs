// The Profiler domain's coverage: its modes, its errors, and what a second report leaves out.
const { Session } = require('node:inspector');
const vm = require('node:vm');

const session = new Session();
session.connect();

function post(method, params) {
  let answer;
  session.post(`Profiler.${method}`, params, (error, result) => (answer = error?.message ?? result));
  return answer;
}

const describe = ({ functionName, isBlockCoverage, ranges }) =>
  `${functionName}${isBlockCoverage ? '+' : '-'}${ranges.map((it) => `[${it.startOffset},${it.endOffset}]${it.count}`)}`;

function show(method, name) {
  const functions = post(method).result.find(({ url }) => url === name)?.functions ?? [];
  console.log(' ', method, functions.map(describe).join(' '));
}

const load = (name) =>
  vm.runInThisContext(
    '({ used(a) { function inner() {} return a ? 1 : 2; }, later() { return () => {}; } })',
    name,
  );

console.log(post('startPreciseCoverage'), post('stopPreciseCoverage'), post('takePreciseCoverage'));
post('enable');
console.log(post('takePreciseCoverage'), post('startPreciseCoverage', { callCount: 1 }));

const early = load('early');
for (const callCount of [true, false]) {
  for (const detailed of [true, false]) {
    const name = `callCount ${callCount}, detailed ${detailed}`;
    console.log(name, typeof post('startPreciseCoverage', { callCount, detailed }).timestamp);
    const subject = load(name);
    for (const argument of [1, 1, 0]) subject.used(argument);
    if (callCount && detailed) show('getBestEffortCoverage', name);
    show('takePreciseCoverage', name);
    subject.used(1);
    show('takePreciseCoverage', name);
    subject.later();
    early.later();
    if (callCount && detailed) show('takePreciseCoverage', 'early');
    else show('takePreciseCoverage', name);
    post('stopPreciseCoverage');
  }
}
console.log(post('takePreciseCoverage'));
