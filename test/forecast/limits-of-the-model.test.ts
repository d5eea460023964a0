import { Token } from 'cdktf';
import { capacity, fair, forecast } from './helpers';

const PREFIX = 'yarn.scheduler.capacity';
const QUARTER = { 'root.queues': 'default,etl', 'root.default.capacity': 75, 'root.etl.capacity': 25 };
const later = Token.asString({ resolve: () => 'later' });

describe('no guess is made', () => {
  test.each([
    ['a reservable queue', { 'root.default.reservable': true }, {}, /governed by reservations/],
    ['a custom class', { 'resource-calculator': 'com.example.Calculator' }, {}, /com\.example\.Calculator/],
    ['a GPU', {}, { 'spark.executor.resource.gpu.amount': '1' }, /custom resources/],
    ['a token in the job', {}, { 'spark.executor.memory': later }, /spark\.executor\.memory will be known only later/],
    ['a token in the layout', { 'root.etl.capacity': later }, {}, /known only after synthesis/],
  ])('about %s', (_, layout, sparkProperties, reason) => {
    const result = forecast(capacity({ ...QUARTER, ...layout }), { job: { sparkProperties } });
    expect(result).toMatchObject({ outcome: 'unknown', reasons: [expect.stringMatching(reason)] });
  });

  test('on a layout that YARN refuses', () => {
    expect(() => forecast(capacity({ ...QUARTER, 'root.etl.capacity': 5 }))).toThrow(
      /refuse this layout.*total 100, got 80/s,
    );
  });
});

describe('a default is named', () => {
  const job = { queueName: 'etl', numExecutors: 20 };

  test('when it decides the answer, and no longer once it is set', () => {
    expect(forecast(capacity(QUARTER), { job }).assumed).toMatchObject({
      'yarn.scheduler.minimum-allocation-mb': '1024',
      [`${PREFIX}.root.etl.user-limit-factor`]: '1',
      [`${PREFIX}.maximum-am-resource-percent`]: '0.1',
      'spark.executor.memory': '1024m',
    });
    const layout = capacity({ ...QUARTER, 'root.etl.user-limit-factor': 1, 'maximum-am-resource-percent': 0.1 });
    const { assumed } = forecast(layout, { job, yarnSite: { 'yarn.scheduler.minimum-allocation-mb': '1024' } });
    expect(Object.keys(assumed).filter((key) => !key.startsWith('spark.'))).toEqual([]);
  });

  test('for the user, where the queue depends on it', () => {
    expect(forecast(fair('<queue name="etl"/>')).assumed.user).toBe('spark');
    expect(forecast(fair('<queue name="etl"/>'), { job }).assumed.user).toBeUndefined();
  });

  test('for the Hadoop version, where 3.3 would answer otherwise', () => {
    const layout = capacity({ ...QUARTER, 'root.etl.user-limit-factor': -1 });
    expect(forecast(layout, { job })).toMatchObject({ outcome: 'runs', assumed: { hadoopVersion: '3.5' } });
    expect(forecast(layout, { job, hadoopVersion: '3.3.6' }).outcome).toBe('rejected');
  });
});
