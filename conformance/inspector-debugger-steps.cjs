// Breakpoints and steps, through a session of the same thread, which hears of each pause at once.
const { Session } = require('node:inspector');
const vm = require('node:vm');

const session = new Session();
session.connect();
function post(method, params) {
  let answer;
  session.post(`Debugger.${method}`, params, (error, result) => (answer = error?.message ?? result));
  return answer;
}

const scripts = new Map();
session.on('Debugger.scriptParsed', ({ params }) => scripts.set(params.url, params));
let commands = [];
let trail = [];
session.on('Debugger.paused', ({ params: { callFrames: [top] } }) => {
  const place = `${top.functionName}:${top.location.lineNumber}`;
  // Engines differ in how many stops a line has.
  const isNew = place !== trail.at(-1)?.place;
  if (isNew) trail.push({ place, command: commands.shift() ?? 'resume' });
  post(...[trail.at(-1).command].flat());
});

async function follow(title, run, ...given) {
  [commands, trail] = [given, []];
  await run();
  console.log(title, trail.map(({ place }) => place).join(' '));
}

post('enable');
const byUrl = post('setBreakpointByUrl', { url: 'steps.js', lineNumber: 5 });
const source = `function double(n) {
  const twice = n * 2;
  return twice + 0;
}
function main() {
  let total = 1;
  total += double(total);
  total += 1;
  return total + 0;
}
async function slow() {
  await new Promise((resolve) => globalThis.setTimeout(resolve));
  return 1 + Math.abs(1);
}
async function waits() {
  debugger;
  const first = await slow();
  globalThis.last = first;
}
function loops() {
  for (let i = 0; i < 5; i++) {
    if (i < 3)
      continue;
    globalThis.last = i;
  }
}
function recovers() {
  try {
    debugger;
    JSON.parse('{');
    globalThis.last = 0;
  } catch {
    globalThis.last = 1;
  }
}
//# sourceMappingURL=steps.js.map`;
vm.runInThisContext(source, { filename: 'steps.js' });
const { scriptId, hash, sourceMapURL, endLine, length } = scripts.get('steps.js');
console.log(byUrl, { hash, sourceMapURL, endLine, length }, post('getScriptSource', { scriptId }).scriptSource === source);

(async () => {
  await follow('over', main, 'stepOver', 'stepOver', 'stepOver');
  await follow('into', main, 'stepOver', 'stepInto', 'stepOver');
  await follow('to', main, ['continueToLocation', { location: { scriptId, lineNumber: 2 } }]);
  const skipList = [{ scriptId, start: { lineNumber: 6, columnNumber: 0 }, end: { lineNumber: 8, columnNumber: 0 } }];
  await follow('skipping', main, ['stepOver', { skipList }]);
  post('setBlackboxedRanges', { scriptId, positions: [{ lineNumber: 0, columnNumber: 0 }, { lineNumber: 4, columnNumber: 0 }] });
  await follow('ignoring', main, 'stepOver', 'stepInto');
  post('setBlackboxedRanges', { scriptId, positions: [] });
  post('setBreakpointsActive', { active: false });
  await follow('inactive', main);
  post('setBreakpointsActive', { active: true });
  post('removeBreakpoint', { breakpointId: byUrl.breakpointId });
  await follow('removed', main);

  const byHash = post('setBreakpointByUrl', { scriptHash: hash, lineNumber: 1 });
  await follow('out', main, 'stepOut');
  post('removeBreakpoint', { breakpointId: byHash.breakpointId });
  const atBrace = post('setBreakpoint', { location: { scriptId, lineNumber: 3 } });
  await follow('closing brace', main);
  post('removeBreakpoint', { breakpointId: atBrace.breakpointId });
  await follow('over await', waits, 'stepOver', 'stepOver');
  await follow('over a throw', recovers, 'stepOver', 'stepOver');

  globalThis.seen = [];
  post('setBreakpointByUrl', { urlRegex: '^step', lineNumber: 22, condition: 'seen.push(i), false' });
  post('setBreakpoint', { location: { scriptId, lineNumber: 23 }, condition: 'i === 4' });
  await follow('conditions', loops);
  console.log(seen);

  const range = { start: { scriptId, lineNumber: 5 }, end: { scriptId, lineNumber: 8 } };
  console.log(post('getPossibleBreakpoints', range).locations.map((it) => `${it.lineNumber}:${it.columnNumber}${it.type ?? ''}`));
  post('setBlackboxPatterns', { patterns: ['steps\\.js$'] });
  await follow('ignored', waits);
  console.log(post('resume'), post('getScriptSource', { scriptId: '999999' }));
  session.disconnect();
})();
