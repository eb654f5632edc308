// The database and the cache that every service uses.
const Redis = require('ioredis');
const { Pool } = require('pg');

exports.db = new Pool({ max: 10 });
exports.redis = new Redis({ host: '127.0.0.1', port: Number(process.env.REDIS_PORT) });
