// A queue that refills itself keeps every timer and socket waiting. Try it with --warn-blocked=50.
const WORK_MS = 200;

function work(name, schedule) {
  let beats = 0;
  const heartbeat = setInterval(() => beats++, 10);
  const end = Date.now() + WORK_MS;
  return new Promise((resolve) => {
    schedule(function step() {
      if (Date.now() < end) return schedule(step);
      clearInterval(heartbeat);
      console.log(`${name}: the heartbeat ${beats === 0 ? 'never ran' : 'kept running'}`);
      resolve();
    });
  });
}

// The cure is to put the next step in a later turn.
work('process.nextTick', process.nextTick).then(() => work('setImmediate', setImmediate));
