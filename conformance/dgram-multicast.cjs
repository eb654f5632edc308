// Multicast groups, joined on the loopback interface alone. A TTL of 0 keeps every datagram on this host.
const dgram = require('node:dgram');
const { once } = require('node:events');

const LOOPBACK = '127.0.0.1';
const GROUP = '239.255.71.1';

function attempt(label, action) {
  try {
    console.log(`${label}: ${action()}`);
  } catch (error) {
    console.log(`${label}: ${error.code} ${error.syscall ?? ''}`.trim());
  }
}

async function bound(port, address) {
  const socket = dgram.createSocket({ type: 'udp4', reuseAddr: true });
  await once(socket.bind(port, address), 'listening');
  return socket;
}

(async () => {
  const sender = await bound(0, LOOPBACK);
  attempt('interface', () => sender.setMulticastInterface(LOOPBACK));
  attempt('ttl', () => sender.setMulticastTTL(0));
  attempt('loopback', () => sender.setMulticastLoopback(true));
  // The sender's port is this program's own, so other copies of it do not hear these datagrams.
  const { port } = sender.address();
  const send = (text) => new Promise((resolve) => sender.send(text, port, GROUP, resolve));
  const next = async (socket) => {
    const [message, from] = await once(socket, 'message');
    return `${message} from ${from.address}, size ${from.size}`;
  };

  const members = [await bound(port, GROUP), await bound(port, GROUP)];
  for (const member of members) member.addMembership(GROUP, LOOPBACK);
  console.log(await Promise.all([...members.map(next), send('to both')]));
  attempt('join twice', () => members[0].addMembership(GROUP, LOOPBACK));
  for (const member of members) member.dropMembership(GROUP, LOOPBACK);
  attempt('leave twice', () => members[0].dropMembership(GROUP, LOOPBACK));
  members.pop().close();

  const [member] = members;
  const heard = next(member);
  await send('to nobody');
  member.addSourceSpecificMembership('127.0.0.2', GROUP, LOOPBACK);
  await send('from the wrong source');
  member.addSourceSpecificMembership(LOOPBACK, GROUP, LOOPBACK);
  await send('from the right source');
  console.log(await heard);
  attempt('leave a source', () => member.dropSourceSpecificMembership(LOOPBACK, GROUP, LOOPBACK));
  attempt('leave it twice', () => member.dropSourceSpecificMembership(LOOPBACK, GROUP, LOOPBACK));

  attempt('no group', () => member.addMembership());
  attempt('not an address', () => member.addMembership('group', LOOPBACK));
  attempt('not a group', () => member.addMembership(LOOPBACK, LOOPBACK));
  attempt('source not a string', () => member.addSourceSpecificMembership(1, GROUP, LOOPBACK));
  attempt('ttl too large', () => sender.setMulticastTTL(256));
  attempt('ttl not a number', () => sender.setMulticastTTL('1'));
  attempt('interface not an address', () => sender.setMulticastInterface('loopback'));
  member.close();
  sender.close();
  attempt('closed', () => member.addMembership(GROUP, LOOPBACK));
})();
