import { fair, fixesOf, forecast, nodes } from './helpers';
import { Size } from '../../src';

const etl = (settings: string) => fair(`<queue name="etl">${settings}</queue>`, '<queue name="adhoc"/>');
const job = { queueName: 'etl', numExecutors: 30 };

test('an idle cluster gives a queue everything, and a busy one its steady share', () => {
  expect(forecast(etl(''), { job })).toMatchObject({ executors: { min: 19 }, guaranteedExecutors: 9, limit: 'nodes' });
});

test('maxResources is strict in vcores too', () => {
  const result = forecast(etl('<maxResources>40960 mb, 6 vcores</maxResources>'), { job });
  expect(result).toMatchObject({ executors: { min: 5 }, limit: 'queue-maximum', concurrentCopies: 3 });
});

test('the AM share makes no exception for the first job', () => {
  const result = forecast(etl('<maxResources>3072 mb, 8 vcores</maxResources>'), { job });
  expect(result).toMatchObject({ outcome: 'stuck', limit: 'am-share', assumed: { queueMaxAMShareDefault: '0.5' } });
  expect(fixesOf(result)).toEqual([
    'Set driverMemory (--driver-memory) to 640m.',
    'Set maxAMShare of root.etl to 0.67.',
  ]);
});

test('a steady share that cannot start the ApplicationMaster guarantees no executor', () => {
  expect(forecast(etl('<maxAMShare>0.07</maxAMShare>'), { job })).toMatchObject({
    outcome: 'runs',
    guaranteedExecutors: 0,
  });
});

test("a job that names no queue gets one with its user's name, by two defaults", () => {
  expect(forecast(etl(''), { user: 'ana' })).toMatchObject({
    queue: 'root.ana',
    placement: 'chosen by the placement rule user, and created for it',
    assumed: {
      'yarn.scheduler.fair.user-as-default-queue': 'true',
      'yarn.scheduler.fair.allow-undeclared-pools': 'true',
    },
  });
});

test('lowering the minimum allocation leaves the step at 1024', () => {
  const result = forecast(etl(''), { job, yarnSite: { 'yarn.scheduler.minimum-allocation-mb': '128' } });
  expect(result).toMatchObject({ executorMb: 2048, assumed: { 'yarn.scheduler.increment-allocation-mb': '1024' } });
});

test('ACLs hold although yarn.acl.enable is false', () => {
  const closed = '<aclSubmitApps> </aclSubmitApps><aclAdministerApps> </aclAdministerApps>';
  const result = forecast(fair(`<queue name="root">${closed}<queue name="etl"/></queue>`), { job, user: 'ana' });
  expect(result.outcome).toBe('rejected');
  expect(fixesOf(result)).toEqual(['Set aclSubmitApps of root.etl to ana.']);
});

test('a request can pass the maximum allocation and still fit no node', () => {
  const given = {
    nodes: [nodes(1, 8, 2), nodes(1, 2, 8)],
    job: { executorMemory: Size.gibibytes(4), executorCores: 4 },
  };
  expect(forecast(etl(''), given)).toMatchObject({ outcome: 'no-executors', limit: 'nodes' });
});
