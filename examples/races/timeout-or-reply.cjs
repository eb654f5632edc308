// A reply that comes after the timeout calls back a second time.
const { stat } = require('node:fs');

function statWithTimeout(done) {
  const timer = setTimeout(() => done(new Error('timed out')), 3);
  stat(__filename, (error) => {
    clearTimeout(timer);
    done(error);
  });
}

let calls = 0;
statWithTimeout(() => calls++);
process.on('exit', () => console.log(`called back ${calls} time(s)`));
