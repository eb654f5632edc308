// The global `fetch` answers from undici's MockAgent, given as an option or as the global dispatcher.
import assert from 'node:assert/strict';
import { MockAgent, setGlobalDispatcher } from 'undici';

const dispatcher = new MockAgent();
dispatcher.disableNetConnect();
const origin = dispatcher.get('https://api.test');

origin
  .intercept({ path: '/items?a=1', method: 'POST', body: '{"n":1}', headers: { 'x-key': 'k' } })
  .reply(201, { id: 7 }, { headers: { 'set-cookie': ['a=1', 'b=2'] } });
const made = await fetch('https://api.test/items?a=1', { dispatcher, method: 'POST', body: '{"n":1}', headers: { 'X-Key': 'k' } });
assert.deepEqual([made.status, made.headers.getSetCookie(), await made.json()], [201, ['a=1', 'b=2'], { id: 7 }]);

setGlobalDispatcher(dispatcher);
origin.intercept({ path: '/old' }).reply(301, '', { headers: { location: '/new' } });
origin.intercept({ path: '/new' }).reply(200, 'moved');
assert.equal(await (await fetch('https://api.test/old')).text(), 'moved');

origin.intercept({ path: '/broken' }).replyWithError(new Error('on purpose'));
await assert.rejects(fetch('https://api.test/broken'), (error) => error.cause.message === 'on purpose');
await assert.rejects(fetch('https://api.test/unknown'), (error) => error.cause.code === 'UND_MOCK_ERR_MOCK_NOT_MATCHED');

origin.intercept({ path: '/slow' }).reply(200, 'late').delay(200);
await assert.rejects(fetch('https://api.test/slow', { signal: AbortSignal.timeout(1) }), { name: 'TimeoutError' });

dispatcher.assertNoPendingInterceptors();
console.log('all passed');
