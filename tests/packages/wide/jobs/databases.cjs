// PostgreSQL and Redis are real, and `run` starts them. The other servers are mocks of their protocols.
const net = require('node:net');
const { called, enter, once, portOf } = require('../support.cjs');

const { PGHOST: host, PGPORT, PGUSER: user, PGPASSWORD: password, PGDATABASE: database, REDIS_PORT } = process.env;
const postgres = { host, port: Number(PGPORT), user, password, database };
const postgresUrl = `postgres://${user}:${password}@${host}:${PGPORT}/${database}`;
const redis = { host: '127.0.0.1', port: Number(REDIS_PORT) };

/** A server of messages whose `sizeOf` is known from their first four bytes. */
const framed = (sizeOf, answer, greeting = '') => portOf(net.createServer((socket) => {
  let unread = Buffer.alloc(0);
  socket.on('error', () => {}).write(greeting);
  socket.on('data', (chunk) => {
    for (unread = Buffer.concat([unread, chunk]); unread.length >= 4 && unread.length >= sizeOf(unread); unread = unread.subarray(sizeOf(unread))) {
      socket.write(answer(unread.subarray(0, sizeOf(unread)), socket));
    }
  });
}));

async function mongoUrl({ serialize, deserialize }) {
  const stored = [];
  const port = await framed((bytes) => bytes.readInt32LE(0), (message) => {
    const isLegacy = message.readInt32LE(12) === 2004;
    const request = isLegacy ? {} : deserialize(message.subarray(21), { allowObjectSmallerThanBufferSize: true });
    stored.push(...(request.documents ?? []));
    const body = serialize({ ok: 1, n: 1, ismaster: true, minWireVersion: 0, maxWireVersion: 25, maxBsonObjectSize: 1e7, cursor: { id: 0n, ns: 'a.b', firstBatch: stored } });
    const head = Buffer.alloc(isLegacy ? 36 : 21);
    [head.length + body.length, 1, message.readInt32LE(4), isLegacy ? 1 : 2013].forEach((n, i) => head.writeInt32LE(n, i * 4));
    if (isLegacy) head.writeInt32LE(1, 32);
    return Buffer.concat([head, body]);
  });
  return `mongodb://127.0.0.1:${port}/a?directConnection=true`;
}

async function throughRedis({ createClient }) {
  const client = await createClient({ socket: redis }).connect();
  const listener = await client.duplicate().connect();
  const { promise, resolve } = Promise.withResolvers();
  await listener.subscribe('news', (message) => resolve(message));
  return [await client.multi().del('h').hSet('h', { a: 'é' }).hGet('h', 'a').publish('news', 'hi').exec().then((all) => all.slice(1)), await promise];
}

const notesTable = async (knex) => (await knex.schema.dropTableIfExists('notes').createTable('notes', (t) => (t.increments(), t.jsonb('data'))), knex);

module.exports = {
  async sequelize({ Sequelize, DataTypes, Op }) {
    const db = new Sequelize(postgresUrl, { logging: false });
    const User = db.define('person', { name: DataTypes.STRING, born: DataTypes.DATE }, { timestamps: false });
    await db.sync({ force: true });
    await db.transaction((transaction) => User.bulkCreate([{ name: 'Zoë', born: new Date(0) }, { name: 'Al' }], { transaction }));
    return User.findAll({ where: { name: { [Op.like]: 'Z%' } } });
  },
  async typeorm({ DataSource, EntitySchema }) {
    const Item = new EntitySchema({ name: 'item', columns: { id: { type: Number, primary: true }, name: { type: String } } });
    const source = await new DataSource({ type: 'postgres', url: postgresUrl, entities: [Item], synchronize: true }).initialize();
    await source.getRepository(Item).save({ id: 1, name: 'é' });
    return source.getRepository(Item).findBy({ id: 1 });
  },
  async kysely({ Kysely, PostgresDialect }) {
    const db = new Kysely({ dialect: new PostgresDialect({ pool: new (require('pg').Pool)(postgres) }) });
    return db.selectFrom('pg_database').select(['datname as name']).where('datname', '=', database).execute();
  },
  async knex(knex) {
    const db = await notesTable(knex({ client: 'pg', connection: postgres }));
    await db.transaction((t) => t('notes').insert({ data: { a: 'é' } }));
    return db('notes').select();
  },
  async objection({ Model }) {
    const Note = class extends Model { static tableName = 'notes'; };
    Model.knex(await notesTable(require('knex')({ client: 'pg', connection: postgres })));
    return Note.query().insertAndFetch({ data: { a: [1] } });
  },
  async postgres({ default: connect }) {
    const sql = connect({ ...postgres, ssl: 'require' });
    return sql.begin((t) => t`select ${'é'}::text as a, ${new Date(0)}::timestamptz as b, ${Buffer.from('x')}::bytea as c, array[1, 2] as d`);
  },
  'pg-promise': (init) => init()(postgres).tx((t) => t.one('select ${a} as a, ${b:json}::json as b', { a: 'é', b: { c: 1 } })),
  async 'pg-boss'(exports) {
    const boss = new (exports.PgBoss ?? exports)(postgresUrl);
    await boss.start();
    await boss.createQueue('mail');
    await boss.send('mail', { to: 'é' });
    return (await boss.fetch('mail')).map(({ name, data }) => [name, data]);
  },
  async mongodb({ MongoClient, BSON }) {
    const notes = (await MongoClient.connect(await mongoUrl(BSON))).db().collection('b');
    return [await notes.insertOne({ _id: 1, at: new Date(0), text: 'é' }), await notes.find().toArray()];
  },
  async mongoose(mongoose) {
    await mongoose.connect(await mongoUrl(mongoose.mongo.BSON));
    const Note = mongoose.model('Note', new mongoose.Schema({ _id: Number, text: { type: String, required: true, trim: true } }));
    await Note.create({ _id: 1, text: ' é ' });
    return [await Note.find(), await Note.create({ _id: 2 }).catch(String)];
  },
  async mysql({ createConnection }) {
    const packet = (id, body) => Buffer.from(`${String.fromCharCode(body.length, 0, 0, id)}${body}`, 'latin1');
    const rows = ['\x01', '\x03def\0\0\0\x01n\0\x0c\x21\0\x0b\0\0\0\x03\0\0\0\0\0', '\xfe\0\0\x02\0', '\x0242', '\xfe\0\0\x02\0'];
    const greeting = packet(0, `\x0a5.7\0\x01\0\0\0abcdefgh\0\xff\xf7\x21\x02\0\0\0\x15${'\0'.repeat(10)}ijklmnopqrst\0`);
    const port = await framed((bytes) => bytes.readUIntLE(0, 3) + 4, (m) => (m[3] ? packet(2, '\0\0\0\x02\0\0\0') : Buffer.concat(rows.map((row, i) => packet(i + 1, row)))), greeting);
    return called((done) => createConnection({ host: '127.0.0.1', port, user: 'dummy', password: 'dummy' }).query('select ? as n', [42], done));
  },
  redis: throughRedis,
  'redis-v4': throughRedis,
  'ioredis-v5': (Redis) => new Redis(redis).pipeline().set('k', 'é').getBuffer('k').eval('return {1, ARGV[1]}', 0, 'a').exec(),
  async bull(Queue) {
    const queue = new Queue('bull', { redis });
    queue.process(async ({ data }) => data.n * 2);
    return (await queue.add({ n: 21 })).finished();
  },
  async 'bee-queue'(Queue) {
    const queue = await new Queue('bee', { redis }).ready();
    queue.process(async ({ data }) => data.n * 2);
    const succeeded = once(queue, 'succeeded');
    await queue.createJob({ n: 21 }).save();
    return (await succeeded)[1];
  },
  async amqplib({ connect }) {
    const defs = require(require.resolve('amqplib').replace('channel_api.js', 'lib/defs.js'));
    const replies = {
      [defs.ConnectionStartOk]: [defs.ConnectionTune, { channelMax: 9, frameMax: 131072, heartbeat: 0 }],
      [defs.ConnectionOpen]: [defs.ConnectionOpenOk, {}],
      [defs.ChannelOpen]: [defs.ChannelOpenOk, { channelId: Buffer.alloc(0) }],
      [defs.QueueDeclare]: [defs.QueueDeclareOk, { queue: 'jobs', messageCount: 3, consumerCount: 0 }],
    };
    const start = { serverProperties: {}, mechanisms: Buffer.from('PLAIN'), locales: Buffer.from('en_US') };
    const port = await framed((bytes) => (bytes[0] === 65 ? 8 : bytes.readUInt32BE(3) + 8), (frame) => {
      const [method, fields] = frame[0] === 65 ? [defs.ConnectionStart, start] : (replies[frame.readUInt32BE(7)] ?? []);
      return method ? defs.encodeMethod(method, frame[0] === 65 ? 0 : frame.readUInt16BE(1), fields) : '';
    });
    const channel = await (await connect(`amqp://dummy:dummy@127.0.0.1:${port}`)).createChannel();
    return [await channel.assertQueue('jobs'), channel.sendToQueue('jobs', Buffer.from('é'))];
  },
  async kafkajs({ Kafka, logLevel }) {
    const hex = (n, bytes) => n.toString(16).padStart(bytes * 2, '0');
    const word = (name) => hex(name.length, 2) + Buffer.from(name).toString('hex');
    const [none, one] = [hex(0, 4), hex(1, 4)];
    const port = await framed((bytes) => bytes.readInt32BE(0) + 4, (request, { localPort }) => {
      const body = {
        18: `0000${hex(2, 4)}${hex(0, 6)}0003${none}${none}`,
        3: `${one}${none}${word('127.0.0.1')}${hex(localPort, 4)}${one}0000${word('t')}${one}0000${none.repeat(4)}`,
        0: `${one}${word('t')}${one}${none}0000${hex(7, 8)}`,
      }[request.readInt16BE(4)];
      return Buffer.from(hex(body.length / 2 + 4, 4) + hex(request.readInt32BE(8), 4) + body, 'hex');
    });
    const producer = new Kafka({ brokers: [`127.0.0.1:${port}`], logLevel: logLevel.NOTHING }).producer();
    await producer.connect();
    return producer.send({ topic: 't', messages: [{ key: 'k', value: 'é' }] });
  },
  async mqtt({ connectAsync }) {
    const { Aedes } = await import('aedes');
    const client = await connectAsync(`mqtt://127.0.0.1:${await portOf(net.createServer((await Aedes.createBroker()).handle))}`);
    await client.subscribeAsync('a/+', { qos: 1 });
    client.publish('a/b', 'é', { qos: 2 });
    return (await once(client, 'message')).slice(0, 2).map(String);
  },
  async aedes({ Aedes }) {
    const broker = await Aedes.createBroker();
    return new Promise((resolve) => broker.subscribe('a/#', (...given) => resolve(given.flatMap((it) => it?.topic ?? [])), () => broker.publish({ topic: 'a/b', payload: 'é' }, () => {})));
  },
  'sql.js': async (init) => new (await init()).Database().exec("create table t(a); insert into t values ('é'), (2.5); select * from t"),
  async level({ Level }) {
    const db = new Level(`${enter()}/db`, { valueEncoding: 'json' });
    await db.batch([{ type: 'put', key: 'b', value: { n: 1 } }, { type: 'put', key: 'a', value: 'é' }]);
    return db.iterator().all();
  },
  async lmdb({ open }) {
    const db = open({ path: `${enter()}/db` });
    await db.transaction(() => db.put(['a', 1], { n: 'é' }));
    return [...db.getRange()];
  },
  '@libsql/client': async ({ createClient }) => (await createClient({ url: ':memory:' }).execute({ sql: 'select ? as a, 2 as b', args: ['é'] })).rows,
};
