// A callback runs in the one domain that was active when its resource was made.
const { AsyncResource } = require('node:async_hooks');
const fs = require('node:fs');

process.setUncaughtExceptionCaptureCallback(() => {});
try {
  require('node:domain');
} catch (error) {
  console.log(error.code);
}
process.setUncaughtExceptionCaptureCallback(null);
const domain = require('node:domain');
try {
  process.setUncaughtExceptionCaptureCallback(() => {});
} catch (error) {
  console.log(error.code);
}

const named = (name) => Object.assign(domain.create(), { name });
const where = (what) => console.log(what, domain._stack.map((each) => each.name), process.domain?.name);
const [outer, inner, other] = ['outer', 'inner', 'other'].map(named);
outer.on('error', (error) => where(`outer caught ${error.message}`));
other.on('error', (error) => where(`other caught ${error.message}`));
process.on('uncaughtException', (error) => where(`uncaught ${error.message}`));

let resource;
outer.run(() =>
  inner.run(() => {
    where('nested');
    resource = new AsyncResource('Job');
    process.nextTick(where, 'tick');
    Promise.resolve().then(() => where('promise'));
    const timer = setTimeout(() => {
      fs.stat('.', () => {
        where('stat');
        setImmediate(rejections);
        throw new Error('in inner alone');
      });
    }, 1);
    console.log(timer.domain === inner, Object.keys(timer).includes('domain'));
  }),
);
resource.runInAsyncScope(where, null, 'scope');
where('outside');

function rejections() {
  let reject;
  inner.run(() => new Promise((_, rejectIt) => (reject = rejectIt)));
  other.run(() => reject(new Error('a rejection')));
  setImmediate(() =>
    outer.run(() =>
      inner.run(() => {
        throw new Error('through inner');
      }),
    ),
  );
}
