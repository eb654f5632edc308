// Whichever comes first is the only one that counts.
const { stat } = require('node:fs');

function statWithTimeout(done) {
  let isDone = false;
  const timer = setTimeout(finish, 3, new Error('timed out'));
  stat(__filename, finish);

  function finish(error) {
    if (isDone) return;
    isDone = true;
    clearTimeout(timer);
    done(error);
  }
}

let calls = 0;
statWithTimeout(() => calls++);
process.on('exit', () => console.log(`called back ${calls} time(s)`));
