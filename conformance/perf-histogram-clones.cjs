// The clones of a histogram share its values, on any thread.
const { createHistogram, monitorEventLoopDelay } = require('node:perf_hooks');
const { BroadcastChannel, receiveMessageOnPort, Worker } = require('node:worker_threads');

const histogram = createHistogram({ highest: 1000 });
histogram.record(1);
const clone = structuredClone(histogram);
clone.record(5);
console.log(histogram.count, histogram.max, clone.min);
histogram.reset();
console.log(clone.count);

const [sender, receiver] = [new BroadcastChannel('figures'), new BroadcastChannel('figures')];
sender.postMessage(histogram);
receiveMessageOnPort(receiver).message.record(3);
sender.close();
receiver.close();
console.log(histogram.max);

const delays = structuredClone(monitorEventLoopDelay());
console.log(delays.count, typeof delays.enable, typeof delays.record);

const code = 'for (let i = 1; i <= 100; i++) require("node:worker_threads").workerData.record(i)';
new Worker(code, { eval: true, workerData: histogram }).on('exit', () => {
  console.log(histogram.count, histogram.max, histogram.percentile(50));
});
