// What an editor's variables pane and debug console ask of a paused script.
const { Session } = require('node:inspector');

const session = new Session();
session.connect();
function post(method, params) {
  let answer = 'no answer';
  session.post(method, params, (error, result) => (answer = error?.message ?? result));
  return answer;
}
const show = (remote) => remote?.description?.split('\n')[0] ?? remote?.value;
const preview = (remote) => remote.preview?.properties.map(({ name, type, value }) => `${name}: ${value ?? type}`);
const open = ({ objectId }, options) => post('Runtime.getProperties', { objectId, generatePreview: true, ...options });

function look({ callFrameId, scopeChain }) {
  const evaluate = (expression, options) =>
    post('Debugger.evaluateOnCallFrame', { callFrameId, expression, generatePreview: true, ...options }).result;

  // No promise settles during a pause, so these two options of `Runtime.evaluate` mean nothing here.
  console.log(preview(evaluate('(async () => await early)()', { awaitPromise: true })));
  console.log(evaluate('await early', { replMode: true }).className);

  for (const expression of [
    'Object.defineProperty({ a: 1, [Symbol.toStringTag]: "Tag" }, "hidden", { value: 2 })',
    'Object.defineProperty([1], "hidden", { value: 2 })',
    'new Proxy(new Proxy(new (class Row { id = 7 })(), {}), { ownKeys() { throw 1 }, get() { throw 1 } })',
    'new Proxy([1, 2], {})',
    'new Proxy(() => {}, {})',
    '(({ proxy, revoke }) => (revoke(), proxy))(Proxy.revocable({}, {}))',
    'Array.prototype.slice.call((function () { return arguments })(1))',
    '(function () { "use strict"; return arguments })(1)',
    'new String("ab")',
  ]) {
    const result = evaluate(expression);
    console.log(result.type, result.className, show(result), preview(result));
  }
  console.log(show(evaluate('Array.prototype')), show(evaluate('new Map().keys()')));

  // A client holds its output back until it has heard of each script in a stack.
  post('Runtime.enable');
  const messages = [];
  session.on('Runtime.consoleAPICalled', ({ params }) => messages.push(params));
  evaluate('require("node:inspector").console.log("as a logpoint does")');
  messages.push(post('Debugger.evaluateOnCallFrame', { callFrameId, expression: 'missing' }), open(evaluate('() => {}')));
  const mentioned = Array.from(JSON.stringify(messages).matchAll(/"scriptId":"(\d+)"/g), ([, id]) => id);
  console.log(messages.length, mentioned.length > 0, mentioned.filter((id) => !announced.has(id)));

  console.table([{ a: 1 }]);
  const [table, text] = messages.slice(-2).map(({ args }) => args[0]);
  console.log(table.preview.properties[0].valuePreview.properties, text.value.includes('(index)'));

  for (const expression of ['new Map([[1, 2]])', 'new DataView(new ArrayBuffer(3))', 'new (class { get size() { throw 1 } })']) {
    const { result } = open(evaluate(expression), { accessorPropertiesOnly: true });
    console.log(result.map(({ name, value, get }) => `${name}: ${get ? 'getter' : show(value)}`).sort());
  }
  const { internalProperties, privateProperties } = open(evaluate('new (class { #list = [1] })'), { ownProperties: true });
  console.log([...internalProperties, ...privateProperties].map(({ name, value }) => [name, show(value), preview(value)]));

  const variables = () => open(scopeChain[0].object, { ownProperties: true }).result;
  console.log(variables().map(({ name, value }) => [name, value?.type]).sort());
}

session.on('Debugger.paused', ({ params }) => look(params.callFrames[0]));
const announced = new Set();
session.on('Debugger.scriptParsed', ({ params }) => announced.add(params.scriptId));
post('Debugger.enable');
(function paused() {
  const early = 1;
  let empty;
  debugger;
  const late = 2;
  return () => [early, empty, late, require];
})();
