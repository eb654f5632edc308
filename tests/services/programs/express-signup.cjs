// Hashes a password with a package that is written in JavaScript.
const express = require('express');
const bcrypt = require('bcryptjs');
const { db, redis } = require('./stores.cjs');

class Accounts {
  protect(password) {
    return bcrypt.hashSync(password, 6);
  }

  async create({ id, password }) {
    const hash = this.protect(password);
    await db.query('insert into notes (user_id, body) values ($1, $2)', [id, hash]);
    await redis.del(`user:${id}`);
  }
}

const accounts = new Accounts();
const app = express().use(express.json());
app.post('/signup', (req, res, next) => accounts.create(req.body).then(() => res.sendStatus(201), next));
const server = app.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
