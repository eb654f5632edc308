// The Runtime and Profiler domains, through a session inside the process.
const { Session, url } = require('node:inspector/promises');

(async () => {
  const session = new Session();
  await session.post('Runtime.enable').catch((error) => console.log(error.code));
  session.connect();
  const evaluate = (expression, options) => session.post('Runtime.evaluate', { expression, ...options });
  for (const expression of ['1 + 1', '-0', '2n', '"text"', 'null', 'undefined']) console.log((await evaluate(expression)).result);
  console.log((await evaluate('Promise.resolve({ a: [1] })', { awaitPromise: true, returnByValue: true })).result);
  console.log((await evaluate('throw 7')).exceptionDetails.exception);

  const { objectId, ...list } = (await evaluate('[10, 20]')).result;
  const { result } = await session.post('Runtime.getProperties', { objectId, ownProperties: true });
  console.log(list, result.map(({ name, value }) => [name, value.value]));
  await session.post('Runtime.releaseObject', { objectId });
  for (const method of ['Runtime.getProperties', 'Profiler.stop', 'Nothing.here']) {
    await session.post(method, { objectId }).catch((error) => console.log(error.message));
  }

  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  const { profile } = await session.post('Profiler.stop');
  console.log(profile.nodes[0].callFrame.functionName, url());
  session.disconnect();
})();
