// Healthy: one query, and a counter.
import { Controller, Get, Inject, Injectable, Param } from '@nestjs/common';
import { db, redis, serve } from './nest';

@Injectable()
class UsersService {
  async find(id: number) {
    const { rows } = await db.query('select * from users where id = $1', [id]);
    return { ...rows[0], views: await redis.incr(`views:${id}`) };
  }
}

@Controller('users')
class UsersController {
  constructor(@Inject(UsersService) private readonly service: UsersService) {}

  @Get(':id')
  async show(@Param('id') id: string) {
    return { id, result: await this.service.find(Number(id)) };
  }
}

serve(UsersController, UsersService);
