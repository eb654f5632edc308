// A report has each handle's own state, and leaves out what it is told to.
const dgram = require('node:dgram');
const net = require('node:net');

const statesOf = (type) =>
  process.report.getReport().libuv.filter((handle) => handle.type === type).map(({ is_active, is_referenced }) => ({ is_active, is_referenced }));

const unbound = dgram.createSocket('udp4');
console.log('unbound', statesOf('udp'));

const server = net.createServer().listen(0, '127.0.0.1', () => {
  console.log('listening', statesOf('tcp'));
  server.unref();
  console.log('unreferenced', statesOf('tcp'));
  server.close();
  unbound.close();
  setImmediate(setImmediate, () => console.log('closed', statesOf('tcp'), statesOf('udp')));
});

const { header, sharedObjects } = process.report.getReport();
console.log('the C library is listed:', sharedObjects.some((path) => /libc\.so|musl/.test(path)));
console.log('loopback:', header.networkInterfaces.some(({ address, internal }) => address === '127.0.0.1' && internal));

Object.assign(process.report, { excludeEnv: true, excludeNetwork: true });
const excluding = process.report.getReport();
console.log('environmentVariables' in excluding, 'networkInterfaces' in excluding.header);
