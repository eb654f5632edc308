const { Basket, shipping } = require('./basket.js');

test('adds prices up', () => expect(new Basket().add('tea', 3, 2).total()).toBe(6));
test('ships nearby', async () => expect(await shipping('near')).toBe(5));
