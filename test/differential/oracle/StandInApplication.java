import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationResponse;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.util.Records;

/** Makes the calls that spark-submit and Spark's ApplicationMaster make, and records the replies. */
final class StandInApplication {
  private static final class Refusal extends Exception {
    Refusal(String message) {
      super(message);
    }
  }

  private final SteppedResourceManager rm;
  private final SimulatedNodes nodes;
  private final JsonNode job;
  private final UserGroupInformation user;
  private final List<RMApp> submitted = new ArrayList<>();

  StandInApplication(SteppedResourceManager rm, SimulatedNodes nodes, JsonNode job) {
    this.rm = rm;
    this.nodes = nodes;
    this.job = job;
    this.user = UserGroupInformation.createRemoteUser(job.get("user").asText());
  }

  /** Runs the job alone, with the given group of nodes first in line for its ApplicationMaster. */
  void run(int firstGroup, ObjectNode result) {
    try {
      RMApp app = submit();
      result.put("queue", queuePathOf(app));
      nodes.heartbeatUntilQuiet(firstGroup);
      if (!isLaunched(app)) {
        result.put("outcome", "stuck").put("diagnostics", app.getDiagnostics().toString());
        return;
      }
      Container master = app.getCurrentAppAttempt().getMasterContainer();
      describe(master == null ? Resource.newInstance(0, 0) : master.getResource(), result.putObject("am"));
      List<Container> executors = askForExecutors(app, firstGroup);
      boolean starved = executors.isEmpty() && job.get("executors").asInt() > 0;
      result.put("outcome", starved ? "no-executors" : "runs").put("executors", executors.size());
      if (!executors.isEmpty()) {
        describe(executors.get(0).getResource(), result.putObject("executor"));
      }
    } catch (Refusal refusal) {
      result.put("outcome", "rejected").put("diagnostics", refusal.getMessage());
    }
  }

  /** Submits copies together, and counts the ApplicationMasters that start before any asks for an executor. */
  long startedCopies() {
    try {
      while (submitted.size() < job.path("copies").asInt()) {
        submit();
      }
    } catch (Refusal full) {
      // Those accepted so far still run.
    }
    nodes.heartbeatUntilQuiet(0);
    return submitted.stream().filter(StandInApplication::isLaunched).count();
  }

  private RMApp submit() throws Refusal {
    GetNewApplicationResponse offer =
        call(user, () -> rm.getClientRMService().getNewApplication(GetNewApplicationRequest.newInstance()));
    Resource am = sizeOf(job.get("am"));
    long largestMb = Math.max(am.getMemorySize(), sizeOf(job.get("executor")).getMemorySize());
    if (largestMb > offer.getMaximumResourceCapability().getMemorySize()) {
      throw new Refusal("spark-submit: required memory is above the max threshold of this cluster");
    }

    ApplicationSubmissionContext context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(offer.getApplicationId());
    context.setApplicationName(job.get("name").asText());
    context.setApplicationType("SPARK");
    context.setQueue(job.get("queue").asText());
    Set<String> tags = new HashSet<>();
    job.path("tags").forEach(tag -> tags.add(tag.asText()));
    context.setApplicationTags(tags);
    context.setUnmanagedAM(job.has("unmanaged"));
    if (job.has("priority")) {
      context.setPriority(Priority.newInstance(job.get("priority").asInt()));
    }
    context.setAMContainerSpec(ContainerLaunchContext.newInstance(Map.of(), Map.of(), List.of(), null, null, Map.of()));
    if (job.get("am").has("label")) {
      context.setAMContainerResourceRequests(new ArrayList<>(List.of(requestFor(job.get("am"), 0, 1))));
    } else {
      context.setResource(am);
    }
    call(user, () -> rm.getClientRMService().submitApplication(SubmitApplicationRequest.newInstance(context)));
    rm.drain();

    RMApp app = rm.getRMContext().getRMApps().get(offer.getApplicationId());
    if (app.getState() == RMAppState.FAILED) {
      throw new Refusal(app.getDiagnostics().toString());
    }
    submitted.add(app);
    return app;
  }

  private List<Container> askForExecutors(RMApp app, int firstGroup) throws Refusal {
    UserGroupInformation master = UserGroupInformation.createRemoteUser("master");
    int keyId = rm.getRMContext().getAMRMTokenSecretManager().getMasterKey().getMasterKey().getKeyId();
    master.addTokenIdentifier(new AMRMTokenIdentifier(app.getCurrentAppAttempt().getAppAttemptId(), keyId));
    call(master, () -> rm.getApplicationMasterService()
        .registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("127.0.0.1", 0, "")));
    rm.drain();

    allocate(master, 0, List.of(requestFor(job.get("executor"), 1, job.get("executors").asInt())));
    nodes.heartbeatUntilQuiet(firstGroup);
    return allocate(master, 1, List.of());
  }

  private List<Container> allocate(UserGroupInformation master, int serial, List<ResourceRequest> ask) throws Refusal {
    AllocateRequest request = AllocateRequest.newInstance(serial, 0, ask, List.of(), null);
    List<Container> granted =
        call(master, () -> rm.getApplicationMasterService().allocate(request)).getAllocatedContainers();
    rm.drain();
    return granted;
  }

  private String queuePathOf(RMApp app) {
    return QueueFigures.pathOf(rm.getResourceScheduler(), app.getCurrentAppAttempt().getAppAttemptId());
  }

  private static boolean isLaunched(RMApp app) {
    return app.getCurrentAppAttempt().getAppAttemptState() == RMAppAttemptState.LAUNCHED;
  }

  /** Over RPC any exception, a NullPointerException too, reaches the caller as a refusal. */
  private static <T> T call(UserGroupInformation caller, PrivilegedExceptionAction<T> action) throws Refusal {
    try {
      return caller.doAs(action);
    } catch (Exception e) {
      throw new Refusal(Oracle.rootCauseOf(e));
    }
  }

  private static ResourceRequest requestFor(JsonNode container, int priority, int count) {
    return ResourceRequest.newInstance(Priority.newInstance(priority), ResourceRequest.ANY, sizeOf(container), count,
        true, container.path("label").textValue());
  }

  private static Resource sizeOf(JsonNode container) {
    return Resource.newInstance(container.get("memoryMb").asLong(), container.get("vcores").asInt());
  }

  private static void describe(Resource size, ObjectNode into) {
    into.put("memoryMb", size.getMemorySize()).put("vcores", size.getVirtualCores());
  }
}
