// What each option of fetch does to the request, and to the redirects that follow it.
import { createHash } from 'node:crypto';
import { response, serve } from './fixtures/raw-server.mjs';
const TELLING = /^(\S+ \/|(referer|pragma|cache-control|content-length|content-type): |connection: close|accept-encoding: .*identity)/;
const echo = await serve((head) => response('200 OK', '', head.split('\r\n').filter((line) => TELLING.test(line)).join(' | ')));
const redirect = (to, fields = '', status = 302) => serve(() => response(`${status} Found`, `Location: ${to}\r\n${fields}`));
async function show(label, url, init) {
  const outcome = await fetch(url, init).then(
    async (reply) => `${reply.status} ${reply.type} ${await reply.text()}`,
    (error) => `${error.message} (${error.cause?.message})`,
  );
  console.log(`${label}: ${outcome}`);
}
for (const init of [
  { method: 'Report' }, { method: 'QUERY' }, { method: 'PUT', mode: 'no-cors' }, { window: 1 }, { signal: {} },
  { cache: 'no-cache' }, { cache: 'reload' }, { headers: { 'if-none-match': 'x' } },
  { headers: { range: 'bytes=0-', 'accept-encoding': 'br' } }, { headers: { connection: 'x, close' } },
  { headers: { connection: 'a b' } }, { headers: { expect: '100-continue' } }, { headers: { x: '\x01' } },
  { headers: { 'content-length': 'x' } },
]) await show(JSON.stringify(init), echo, init);
await show('empty query', `${echo}?`);
await show('303 to a GET', await redirect(echo, '', 303), { headers: { 'content-type': 'a/b' } });

const away = await redirect(echo);
for (const mode of ['cors', 'no-cors', 'same-origin']) await show(mode, away, { mode });
const referrer = 'https://user:secret@a.test/path?query#hash';
for (const referrerPolicy of ['', 'no-referrer', 'no-referrer-when-downgrade', 'same-origin', 'origin', 'strict-origin', 'unsafe-url']) {
  await show(`policy "${referrerPolicy}"`, away, { referrer, referrerPolicy });
}
for (const [referrerPolicy, header] of [['unsafe-url', 'no-referrer'], ['unsafe-url', 'no-referrer, origin, new'], ['origin', 'unsafe-url']]) {
  await show(`${referrerPolicy}, then ${header}`, await redirect(echo, `Referrer-Policy: ${header}\r\n`), { referrer, referrerPolicy });
}
await show('long referrer', echo, { referrer: `http://a.test/${'x'.repeat(5000)}`, referrerPolicy: 'unsafe-url' });

const greeting = await serve(() => response('200 OK', '', 'hi'));
const digest = (algorithm, encoding = 'base64') => createHash(algorithm).update('hi').digest(encoding);
for (const [label, integrity] of Object.entries({
  right: `sha256-${digest('sha256')}?option`,
  base64url: `SHA512-${digest('sha512', 'base64url')}`,
  'only the weaker is right': `sha256-${digest('sha256')} sha512-x`,
  'under another name': `sha512-x sha256-${digest('sha512')}`,
  'junk after it': `sha256-${digest('sha256')}!!`,
  'no digest': 'sha256',
  'unknown algorithm': 'md5-x',
})) await show(label, greeting, { integrity });
