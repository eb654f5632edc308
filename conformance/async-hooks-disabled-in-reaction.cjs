// A hook that is disabled inside a promise's reaction leaves that promise running no longer than the reaction.
const { createHook, executionAsyncId } = require('node:async_hooks');

const hook = createHook({ init() {} }).enable();
Promise.resolve().then(() => {
  const id = executionAsyncId();
  hook.disable();
  console.log(id > 1, executionAsyncId() === id);
  setImmediate(() => Promise.resolve().then(() => console.log(executionAsyncId())));
});
