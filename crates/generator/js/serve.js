// Each line of input is an array of requests. Each answer is written before the next request is begun, so that the
// first missing answer names the request that crashed or hung.
(async () => {
  for await (const line of require('node:readline').createInterface({ input: process.stdin })) {
    for (const request of JSON.parse(line)) {
      const reply = `${JSON.stringify((await answer(request)).toWellFormed())}\n`;
      await new Promise((written) => process.stdout.write(reply, written));
    }
  }
})();
