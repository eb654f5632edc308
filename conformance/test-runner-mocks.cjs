// Mock functions, methods, properties and timers.
const { mock } = require('node:test');
const timers = require('node:timers/promises');

const double = mock.fn((n) => n, (n) => n * 2, { times: 2 });
double.mock.mockImplementationOnce(() => 'once', 1);
console.log([1, 2, 3].map((n) => double(n)), double.mock.calls.map((call) => call.arguments));

const account = { balance: 5, read() { return this.balance; } };
const read = mock.method(account, 'read');
const { mock: balance } = mock.property(account, 'balance', 9);
console.log(account.read(), read.mock.calls[0].this === account, balance.accessCount());
mock.reset();
console.log(account.read(), account.read.mock);

mock.timers.enable({ now: 1000 });
const interval = setInterval(() => console.log('interval'), 40);
setTimeout(() => clearInterval(interval), 100);
setImmediate(() => console.log('immediate'));
timers.setTimeout(3_600_000, 'an hour').then(console.log);
mock.timers.tick(500);
console.log(Date.now(), new Date().toISOString());
mock.timers.runAll();
mock.timers.reset();
try {
  mock.timers.tick();
} catch (error) {
  console.log(error.code, Date.now() > 1e12);
}
