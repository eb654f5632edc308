// Rules match addresses, ranges and subnets, across IPv4 and its IPv6-mapped form.
import { once } from 'node:events';
import net from 'node:net';
const list = new net.BlockList();
list.addAddress('127.0.0.1');
list.addRange('10.0.0.5', '10.0.1.0');
list.addSubnet('FD00:0::', 8, 'ipv6');
console.log(list.rules);
for (const address of ['::ffff:127.0.0.1', '10.0.0.4', '10.0.0.255', '10.0.1.1', 'fdff::1', 'fe00::', 'nonsense']) {
  console.log(address, net.isIP(address), list.check(address, address.includes(':') ? 'ipv6' : 'ipv4'));
}
console.log(net.SocketAddress.parse('[::1]:8080'), net.SocketAddress.parse('1.2.3.999'));
for (const misuse of [() => list.addAddress('x'), () => list.addSubnet('1.1.1.1', 33), () => list.addRange('1.1.1.2', '1.1.1.1')]) {
  try { misuse(); } catch (error) { console.log(error.code); }
}
console.log((await once(net.connect({ host: '127.0.0.1', port: 1, blockList: list }), 'error'))[0].message);
