// ioredis against Redis: pipelines, scripts, publishing and reconnecting; then a BullMQ queue with a retry.
const { once } = require('node:events');
const { Queue, QueueEvents, Worker } = require('bullmq');
const Redis = require('ioredis');

const connection = { host: '127.0.0.1', port: Number(process.env.REDIS_PORT) };

async function useRedis() {
  const [redis, subscriber] = [new Redis(connection), new Redis(connection)];
  await redis.flushdb();
  console.log(await redis.multi().hset('user', { name: 'Zoë' }).hincrby('user', 'visits', 2).hgetall('user').exec());
  await redis.set('blob', Buffer.alloc(1_000_000, 255));
  console.log((await redis.getBuffer('blob')).length, await redis.incr('blob').catch((error) => error.message));
  redis.defineCommand('twice', { numberOfKeys: 0, lua: 'return ARGV[1] * 2' });
  console.log(await redis.twice(21));

  await subscriber.subscribe('news');
  console.log((await Promise.all([once(subscriber, 'message'), redis.publish('news', 'hello')]))[0]);
  await Promise.all([once(redis, 'reconnecting'), redis.client('KILL', 'ID', await redis.client('ID'), 'SKIPME', 'no')]);
  console.log(await redis.ping());
  await Promise.all([redis.quit(), subscriber.quit()]);
}

async function useQueue() {
  const [queue, events] = [new Queue('mail', { connection }), new QueueEvents('mail', { connection })];
  await events.waitUntilReady();
  const send = async ({ data, attemptsMade }) => (attemptsMade === 0 ? Promise.reject(new Error('busy')) : `sent to ${data.to}`);
  const worker = new Worker('mail', send, { connection }).on('failed', (_job, error) => console.log(error.message));
  const job = await queue.add('welcome', { to: 'Ada' }, { attempts: 2 });
  console.log(await job.waitUntilFinished(events));
  await Promise.all([worker.close(), events.close(), queue.close()]);
}

useRedis().then(useQueue);
