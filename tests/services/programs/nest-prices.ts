// Subscribes for each request, and never unsubscribes.
import { Subject } from 'rxjs';
import { Controller, Get, Inject, Injectable, Param } from '@nestjs/common';
import { db, redis, serve } from './nest';

@Injectable()
class PricesService {
  private readonly changes = new Subject<number>();

  async current(id: number) {
    const [{ rows }] = await Promise.all([db.query('select * from products where id = $1', [id]), redis.incr('views')]);
    this.followPrice(rows[0].price);
    return rows[0];
  }

  private followPrice(price: number): void {
    const history = Array.from({ length: 500 }, (_, day) => ({ day, price }));
    this.changes.subscribe((next) => history.push({ day: history.length, price: next }));
  }
}

@Controller('prices')
class PricesController {
  constructor(@Inject(PricesService) private readonly service: PricesService) {}

  @Get(':id')
  async show(@Param('id') id: string) {
    return { id, result: await this.service.current(Number(id)) };
  }
}

serve(PricesController, PricesService);
