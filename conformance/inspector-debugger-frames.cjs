// What a client sees and can change in a paused script: scopes, evaluation, exceptions and asynchronous stacks.
const { Session } = require('node:inspector');

const session = new Session();
session.connect();
function post(method, params) {
  let answer;
  session.post(method, params, (error, result) => (answer = error?.message ?? result));
  return answer;
}
const show = (remote) => remote.description?.split('\n')[0] ?? remote.value;
const propertiesOf = ({ objectId }) => post('Runtime.getProperties', { objectId, ownProperties: true });
function evaluate({ callFrameId }, expression, options) {
  return show(post('Debugger.evaluateOnCallFrame', { callFrameId, expression, ...options }).result);
}
const onPause = (look) => session.removeAllListeners().on('Debugger.paused', ({ params }) => look(params));
post('Debugger.enable');

class Account {
  #balance = 5;
  deposit(amount) {
    const fee = 1;
    let held = 'held';
    return function settle(bonus) {
      let sum = amount - fee;
      try {
        throw 'problem';
      } catch (problem) {
        for (const item of [7]) {
          const sum = item;
          debugger;
          bonus += sum;
        }
      }
      return [sum, bonus, held, this.#balance];
    }.call(this, 100);
  }
}
onPause(({ callFrames: [top, caller] }) => {
  for (const { type, object } of top.scopeChain.filter(({ type }) => type !== 'global').slice(0, 5)) {
    console.log(type, propertiesOf(object).result.map(({ name, value }) => `${name}=${show(value)}`).sort());
  }
  for (const expression of ['sum + amount', 'this.#balance', 'bonus = 200', 'fee = 2', 'missing', '(() => item)()'])
    console.log(expression, '->', evaluate(top, expression));
  console.log(caller.functionName, evaluate(caller, 'amount'), propertiesOf(top.this).privateProperties);
  const set = (type, variableName, value) => {
    const scopeNumber = top.scopeChain.findIndex((scope) => scope.type === type);
    post('Debugger.setVariableValue', { callFrameId: top.callFrameId, scopeNumber, variableName, newValue: { value } });
  };
  set('local', 'sum', -1);
  set('closure', 'held', 'changed');
  globalThis.list = [1, 2];
  for (const expression of ['list.map((it) => it * sum).join()', 'list.push(3)', 'list[0] = 0', 'held = 0', 'process.exit(3)'])
    console.log(expression, '->', evaluate(top, expression, { throwOnSideEffect: true }));
});
console.log(new Account().deposit(10), list);

onPause(({ reason, data, callFrames }) => console.log(' ', reason, show(data), data.uncaught, callFrames[0].functionName));
process.on('unhandledRejection', () => {});
async function fails(message) {
  await null;
  throw new Error(message);
}
async function throwing() {
  try {
    null.x;
  } catch {}
  try {
    await fails('awaited');
  } catch {}
  await fails('handled').catch(() => {});
  await Promise.reject('at once').catch(() => {});
  fails('dropped');
  Promise.reject('lost');
  await new Promise(setImmediate);
}

(async () => {
  for (const state of ['all', 'uncaught', 'none']) {
    console.log(state);
    post('Debugger.setPauseOnExceptions', { state });
    await throwing();
  }
  post('Debugger.setAsyncCallStackDepth', { maxDepth: 8 });
  onPause(({ asyncStackTrace }) => {
    for (let stack = asyncStackTrace, left = 3; left-- > 0; stack = stack.parent)
      console.log(stack.description, stack.callFrames.find(({ url }) => !url.startsWith('node:')).functionName);
  });
  async function last() {
    await null;
    debugger;
  }
  (function first() {
    setTimeout(function second() {
      Promise.resolve().then(function third() {
        last();
      });
    });
  })();
})();
