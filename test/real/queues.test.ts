import * as path from 'node:path';
import { TerraformStack } from 'cdktf';
import {
  diagnosisOf,
  docker,
  DRIVER_ONLY,
  eventually,
  expectSuccess,
  holdUntil,
  python,
  scratchFile,
  serviceIds,
  SMALL,
  TEST_MS,
  WITH_BUILD_MS,
} from './support';
import {
  Acl,
  Capacity,
  CapacityScheduler,
  Duration,
  FairScheduler,
  Scheduler,
  Size,
  YarnCluster,
  NodeManagerGroupOptions,
} from '../../src';
import { TestCluster, TestJob, TestStack } from '../../src/testing';
import { CORPUS, describeCorpus } from '../queues/corpus';

jest.setTimeout(TEST_MS);

const USERS = { alice: { groups: ['analysts'] }, usera: {}, john: {}, olga: { groups: ['ops'] } };
const NODE = { memory: Size.gibibytes(10), vcores: 10 };

const declare =
  (scheduler: Scheduler, second: NodeManagerGroupOptions = {}, drainTimeout?: Duration) =>
  (stack: TerraformStack) =>
    new YarnCluster(stack, 'Cluster', {
      scheduler,
      users: USERS,
      nodeManagers: { first: NODE, second: { ...NODE, ...second } },
      resourceManager: { drainTimeout },
      history: { spark: false, mapReduce: false },
    });

function layout(percents: Record<string, number>, props = {}): CapacityScheduler {
  const scheduler = new CapacityScheduler({ maximumAmResourcePercent: 0.5, ...props });
  for (const [name, percent] of Object.entries(percents)) {
    scheduler.addQueue(name, { capacity: Capacity.percent(percent) });
  }
  return scheduler;
}

let stack: TestStack;
let cluster: TestCluster;
let daemons: Record<string, string>;

beforeAll(async () => {
  stack = await TestStack.start(declare(layout({ etl: 50, adhoc: 25, old: 25 })));
  cluster = TestCluster.of(stack);
  daemons = serviceIds(cluster);
}, WITH_BUILD_MS);
afterAll(() => stack?.stop());

const guarantees = async () => Object.fromEntries((await cluster.queues()).map((q) => [q.path, q.guaranteedMb]));
const stateOf = async (job: TestJob) => {
  const id = await job.applicationId();
  return (await cluster.applications()).find((application) => application.id === id)!.state;
};
const held: TestJob[] = [];
const hold = async (signal: string, options: object) => {
  const job = cluster.launch({ ...DRIVER_ONLY, code: python('hold', holdUntil(signal)), ...options });
  held.push(job);
  await job.waitFor('holding');
  return job;
};
const idle = () => ({ ...DRIVER_ONLY, code: python('idle') });

describe('changes to a running cluster', () => {
  let [stayer, leaver]: TestJob[] = [];
  beforeAll(async () => {
    [stayer, leaver] = [
      await hold('/tmp/stayer', { queueName: 'etl' }),
      await hold('/tmp/leaver', { queueName: 'old' }),
    ];
  });

  test('an edit is refreshed in, with no daemon replaced and no job disturbed', async () => {
    expectSuccess(await stack.apply(declare(layout({ etl: 25, adhoc: 25, old: 50 }))));
    expect(await guarantees()).toEqual({ 'root.etl': 5120, 'root.adhoc': 5120, 'root.old': 10240 });
    expect(serviceIds(cluster)).toEqual(daemons);
    expect(await stateOf(stayer)).toBe('RUNNING');
  });

  test('a busy queue is not removed, and takes jobs again after the apply gives up', async () => {
    const { cause } = diagnosisOf(await stack.apply(declare(layout({ etl: 50, adhoc: 50 }), {}, Duration.seconds(1))));
    expect(cause).toContain(`retires root.old, but after 1 s it still holds ${await leaver.applicationId()}`);
    expect(await stateOf(leaver)).toBe('RUNNING');
    expect((await cluster.queues()).map(({ state }) => state)).toEqual(['RUNNING', 'RUNNING', 'RUNNING']);
  });

  test('a queue is stopped, drained and removed, and a leaf becomes a parent', async () => {
    const scheduler = layout({ etl: 50, adhoc: 50 });
    scheduler.findQueue('adhoc').addQueue('small', { capacity: Capacity.percent(100) });
    stack.synthesize(declare(scheduler));
    const release = (line: string) =>
      line.includes('Waiting for application_') && cluster.hdfs.write('/tmp/leaver', '');
    expectSuccess(await stack.terraform(['apply', '-auto-approve', '-no-color'], release));
    expect((await leaver.outcome).status).toBe('SUCCEEDED');
    expect(await guarantees()).toEqual({ 'root.etl': 10240, 'root.adhoc.small': 10240 });
  });

  test('a refresh that YARN refuses and half applies leaves the old layout, also after a restart', async () => {
    // Only the ResourceManager can read this file, so no check beforehand can know that its rule is bad.
    const rules = { rules: [{ type: 'user', matches: '*', policy: 'custom', customPlacement: 'root.nowhere' }] };
    docker('cp', scratchFile('rules.json', JSON.stringify(rules)), `${daemons.resourcemanager}:/tmp/rules.json`);
    const properties = {
      'yarn.scheduler.capacity.mapping-rule-format': 'json',
      'yarn.scheduler.capacity.mapping-rule-json-file': '/tmp/rules.json',
    };
    const scheduler = layout({ etl: 25, adhoc: 50, extra: 25 }, { properties });
    scheduler.findQueue('adhoc').addQueue('small', { capacity: Capacity.percent(100) });
    const { cause } = diagnosisOf(await stack.apply(declare(scheduler)));
    expect(cause).toContain('The ResourceManager refused the new layout');

    const old = { 'root.etl': 10240, 'root.adhoc.small': 10240 };
    expect(await guarantees()).toEqual(old);
    docker('restart', daemons.resourcemanager);
    await eventually(async () => expect(await guarantees()).toEqual(old));
  });

  test('the other scheduler needs a restart, which the apply says, and which the job outlives', async () => {
    const fair = new FairScheduler();
    for (const name of ['etl', 'reports']) fair.addQueue(name);
    const output = expectSuccess(await stack.apply(declare(fair)));
    expect(output).toMatch(/Restart the ResourceManager .*The scheduler changes from capacity to fair/);
    expect(serviceIds(cluster)).toEqual(daemons);
    await cluster.hdfs.write('/tmp/stayer', '');
    expect(await stayer.outcome).toMatchObject({
      status: 'SUCCEEDED',
      remarks: expect.not.stringContaining('attempt'),
    });
  });

  test('a Fair reload takes effect, and one that fails is not taken for a success', async () => {
    const fair = new FairScheduler();
    fair.addQueue('etl', { weight: 3 });
    fair.addQueue('reports');
    expectSuccess(await stack.apply(declare(fair)));
    expect(await guarantees()).toEqual({ 'root.etl': 15360, 'root.reports': 5120 });

    // Whether a class exists is for the ResourceManager alone to say.
    fair.addQueue('odd', { properties: { schedulingPolicy: 'com.example.AbsentPolicy' } });
    expect(diagnosisOf(await stack.apply(declare(fair))).cause).toMatch(/refused the new layout: .*AbsentPolicy/);
    expect(await guarantees()).toEqual({ 'root.etl': 15360, 'root.reports': 5120 });
  });
});

describe('a typed administerAcl', () => {
  const administerAcl = Acl.of({ groups: ['ops'] });
  const kill = async (job: TestJob, user: string) => {
    const { stdout, stderr } = await cluster.exec(['yarn', 'application', '-kill', await job.applicationId()], {
      user,
    });
    return stdout + stderr;
  };
  const killOverRest = async (job: TestJob, user: string) => {
    const address = `${cluster.webUrl}/ws/v1/cluster/apps/${await job.applicationId()}/state?user.name=${user}`;
    const headers = { 'content-type': 'application/json' };
    return (await fetch(address, { method: 'PUT', headers, body: '{"state":"KILLED"}' })).status;
  };
  const ofAlice = (queueName: string) => hold('/never', { user: 'alice', queueName });

  test("on Fair's root, stops outsiders and lets the group kill, while a browser still sees the job", async () => {
    const scheduler = new FairScheduler({ root: { administerAcl } });
    for (const name of ['etl', 'reports']) scheduler.addQueue(name);
    expectSuccess(await stack.apply(declare(scheduler)));
    const job = await ofAlice('etl');
    // `spark` is also the Unix account that ran spark-submit.
    expect(await kill(job, 'spark')).toContain('User spark cannot perform operation MODIFY_APP');
    expect([await killOverRest(job, 'john'), await killOverRest(job, 'dr.who')]).toEqual([403, 403]);
    const page = await fetch(`${cluster.webUrl}/cluster/app/${await job.applicationId()}`);
    expect(await page.text()).toMatch(/appattempt_\d+_\d+_000001/);
    expect(await stateOf(job)).toBe('RUNNING');
    expect(await kill(job, 'olga')).toContain('Killed application');
  });

  test('on one Capacity queue, binds too, and the cluster stays its own administrator', async () => {
    const guarded = (etl: number) => {
      const scheduler = layout({ etl, adhoc: 100 - etl }, { yarnSite: { 'yarn.admin.acl': 'production-admin' } });
      scheduler.findQueue('etl').configure({ administerAcl });
      return declare(scheduler);
    };
    expectSuccess(await stack.apply(guarded(50)));
    const [first, second] = await Promise.all([ofAlice('etl'), ofAlice('etl')]);
    expect(await killOverRest(first, 'john')).toBe(403);
    expect(await killOverRest(first, 'alice')).toBeLessThan(300);
    expect((await first.outcome).status).toBe('KILLED');

    expectSuccess(await stack.apply(guarded(75)));
    expect(await guarantees()).toEqual({ 'root.etl': 15360, 'root.adhoc': 5120 });
    await second.kill();
    expect(await stateOf(second)).toBe('KILLED');
    expect(serviceIds(cluster)).toEqual(daemons);
  });
});

describeCorpus('rehearsals of production layouts', () => {
  afterEach(() => Promise.all(held.splice(0).map((job) => job.kill())));

  test('Fair: an ACL refuses a user', async () => {
    const scheduler = FairScheduler.fromFile(path.join(CORPUS, 'fair/fs2cs-conversion.xml'));
    expectSuccess(await stack.apply(declare(scheduler)));
    const refused = await cluster.submit({ ...idle(), user: 'usera', queueName: 'root.admins.bob' });
    expect(refused.diagnosis!.cause).toMatch(/User usera does not have permission .* root\.admins\.bob/);
  });

  test('Fair: preemption returns a minimum share, and a job lands where its placement rule says', async () => {
    const yarnSite = {
      'yarn.scheduler.fair.preemption': 'true',
      'yarn.scheduler.fair.preemption.cluster-utilization-threshold': '0.5',
      'yarn.scheduler.fair.waitTimeBeforeKill': '1000',
    };
    const scheduler = FairScheduler.fromFile(path.join(CORPUS, 'fair/fs2cs-conversion.xml'), { yarnSite });
    expectSuccess(await stack.apply(declare(scheduler)));
    // The minimum share has one vcore, so it wins back only a first container, and only on a cluster that is full.
    const full = 'while sc._jsc.sc().getExecutorMemoryStatus().size() < 10: time.sleep(0.2)';
    const greedy = await hold('/never', {
      ...{ ...SMALL, dynamicAllocation: undefined, numExecutors: 9, executorMemoryOverhead: Size.mebibytes(1536) },
      driverMemoryOverhead: Size.mebibytes(1536),
      ...{ user: 'alice', queueName: 'root.default', code: python('greedy', full, holdUntil('/never')) },
    });
    const owner = await cluster.submit({ ...idle(), user: 'john' }, { timeout: Duration.minutes(2) });
    expect(owner).toMatchObject({ status: 'SUCCEEDED', queue: 'root.users.john' });
    expect(await preemptedFrom(greedy)).toBeGreaterThan(0);
  });

  test('Capacity: a job lands in its mapped queue, on the labelled node, and an ACL refuses another user', async () => {
    const yarnSite = { 'yarn.acl.enable': 'true', 'yarn.node-labels.enabled': 'true' };
    const scheduler = CapacityScheduler.fromFile(path.join(CORPUS, 'capacity/node-labels-mappings-chinese.xml'), {
      yarnSite,
    });
    expectSuccess(await stack.apply(declare(scheduler, { label: 'usera' })));
    expect(serviceIds(cluster)).toEqual(daemons);
    const job = await cluster.submit({ ...SMALL, user: 'usera', code: python('count', 'sc.range(1).count()') });
    expect(job).toMatchObject({ status: 'SUCCEEDED', queue: 'root.usera' });
    expect(job.containers.map(({ node }) => node)).toEqual(['second-1', 'second-1']);

    const refused = await cluster.submit({ ...idle(), user: 'alice', queueName: 'usera' });
    expect(refused.diagnosis!.cause).toContain('User alice does not have permission');
  });

  test('Capacity: preemption returns a guarantee', async () => {
    const preemption = 'yarn.resourcemanager.monitor.capacity.preemption';
    const yarnSite = {
      'yarn.resourcemanager.scheduler.monitor.enable': 'true',
      [`${preemption}.monitoring_interval`]: '500',
      [`${preemption}.max_wait_before_kill`]: '1000',
      [`${preemption}.total_preemption_per_round`]: '1',
      [`${preemption}.natural_termination_factor`]: '1',
    };
    // Each queue has 100 GiB and may take 200, so two nodes stand for production's total.
    const scheduler = CapacityScheduler.fromFile(path.join(CORPUS, 'capacity/submarine-absolute-gpu.xml'), {
      yarnSite,
    });
    expectSuccess(await stack.apply(declare(scheduler, { memory: Size.gibibytes(190), vcores: 30 })));
    expect(await guarantees()).toEqual({ 'root.default': 102400, 'root.dev': 102400 });
    const full = 'while sc._jsc.sc().getExecutorMemoryStatus().size() < 3: time.sleep(0.2)';
    const greedy = await hold('/never', {
      ...{ ...SMALL, dynamicAllocation: undefined, numExecutors: 2, executorMemoryOverhead: Size.gibibytes(90) },
      code: python('greedy', full, holdUntil('/never')),
    });
    const owner = await cluster.submit({ ...idle(), queueName: 'dev', driverMemoryOverhead: Size.gibibytes(80) });
    expect(owner.status).toBe('SUCCEEDED');
    expect(await preemptedFrom(greedy)).toBeGreaterThan(0);
  });
});

/** Ends the job, and returns how many of its executors YARN had preempted. */
async function preemptedFrom(job: TestJob): Promise<number> {
  const reply = await fetch(`${cluster.webUrl}/ws/v1/cluster/apps/${await job.applicationId()}?user.name=yarn`);
  const { app } = (await reply.json()) as { app: { numNonAMContainerPreempted: number } };
  await job.kill();
  return app.numNonAMContainerPreempted;
}
