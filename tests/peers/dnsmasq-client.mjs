import assert from 'node:assert/strict';
import { Resolver } from 'node:dns/promises';

const resolver = new Resolver();
resolver.setServers([`127.0.0.1:${process.argv[2]}`]);

assert.deepEqual(await resolver.resolve4('www.coil.test', { ttl: true }), [{ address: '192.0.2.1', ttl: 300 }]);
assert.deepEqual(await resolver.resolve6('alias.coil.test'), ['2001:db8::1']);
assert.deepEqual(await resolver.resolveCname('alias.coil.test'), ['www.coil.test']);
assert.deepEqual(await resolver.resolveMx('coil.test'), [{ exchange: 'mail.coil.test', priority: 10, type: 'MX' }]);
assert.equal((await resolver.resolveSrv('_web._tcp.coil.test'))[0].port, 443);
assert.deepEqual(await resolver.resolveTxt('coil.test'), [['two', 'parts']]);
assert.equal((await resolver.resolveCaa('coil.test'))[0].issue, 'ca.test');
assert.deepEqual(await resolver.reverse('192.0.2.1'), ['www.coil.test']);
assert.equal((await resolver.resolveTxt('long.coil.test')).flat().join('').length, 3000, 'a long answer comes over TCP');
await assert.rejects(resolver.resolve4('missing.coil.test'), { code: 'ENOTFOUND' });
await assert.rejects(resolver.resolveMx('www.coil.test'), { code: 'ENODATA' });
console.log('all passed');
