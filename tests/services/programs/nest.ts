// What the NestJS services share.
import 'reflect-metadata';
import { Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';

export { db, redis } from './stores.cjs';

export async function serve(controller: Type, provider: Type): Promise<void> {
  @Module({ controllers: [controller], providers: [provider] })
  class AppModule {}

  const app = await NestFactory.create(AppModule, { logger: false });
  await app.listen(0, '127.0.0.1');
  console.log(`${app.getHttpServer().address().port}`);
}
