// Each kind of record comes back in its documented shape.
import { Resolver } from 'node:dns/promises';
import { name, startServer, text, u16 } from './fixtures/dns-server.mjs';
const types = {
  A: [1, [192, 0, 2, 1], [192, 0, 2, 2]],
  AAAA: [28, u16(0x2001, 0xdb8, 0, 0, 0, 0, 0, 1)],
  CAA: [257, [128, ...text('issue'), ...Buffer.from('ca.test')]],
  CNAME: [5, name('real.site.test')],
  MX: [15, [...u16(10), ...name('mail.site.test')]],
  NAPTR: [35, [...u16(1, 2), ...text('s'), ...text('SIP+D2U'), ...text(''), ...name('_sip._udp.site.test')]],
  NS: [2, name('ns.site.test')],
  PTR: [12, name('host.site.test')],
  SOA: [6, [...name('ns.site.test'), ...name('admin.site.test'), ...u16(0, 1, 0, 2, 0, 3, 0, 4, 0, 5)]],
  SRV: [33, [...u16(1, 2, 443), ...name('web.site.test')]],
  TLSA: [52, [3, 1, 1, 0xab, 0xcd]],
  TXT: [16, [...text('two'), ...text('parts')], text('one')],
};
const resolver = new Resolver();
resolver.setServers([await startServer((_, type) => ({ records: Object.values(types).find(([code]) => code === type).slice(1) }))]);
for (const type of Object.keys(types)) console.log(type, await resolver.resolve('site.test', type));
console.log(await resolver.resolve4('site.test', { ttl: true }), await resolver.reverse('192.0.2.1'));
