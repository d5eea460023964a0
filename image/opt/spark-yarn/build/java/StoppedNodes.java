package sparkyarn;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.ams.ApplicationMasterServiceContext;
import org.apache.hadoop.yarn.ams.ApplicationMasterServiceProcessor;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.*;

/**
 * Expires a node whose Docker container has stopped, and an ApplicationMaster that went with one, as the ResourceManager
 * would after its own timeouts. Those stay as long as they are, since a paused or busy cluster can reach shorter ones.
 * Every few seconds the agent writes a line with the hosts that have stopped to the ResourceManager's standard input.
 *
 * It is a processor only because Hadoop hands one the ResourceManager's context. It passes every request on unchanged.
 */
public class StoppedNodes implements ApplicationMasterServiceProcessor {
  private RMContext context;
  private ApplicationMasterServiceProcessor next;
  private Set<ApplicationAttemptId> withoutContainer = new HashSet<>();

  @Override
  public void init(ApplicationMasterServiceContext context, ApplicationMasterServiceProcessor next) {
    this.context = (RMContext) context;
    this.next = next;
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    Thread reader = new Thread(() -> input.lines().forEach(line -> expire(Arrays.asList(line.split(" ")))), "Stopped nodes");
    reader.setDaemon(true);
    reader.start();
  }

  private void expire(List<String> stoppedHosts) {
    for (RMNode node : context.getRMNodes().values()) {
      if (!stoppedHosts.contains(node.getHostName())) continue;
      context.getDispatcher().getEventHandler().handle(new RMNodeEvent(node.getNodeID(), RMNodeEventType.EXPIRE));
    }
    Set<ApplicationAttemptId> earlier = withoutContainer;
    withoutContainer = new HashSet<>();
    for (RMApp application : context.getRMApps().values()) {
      RMAppAttempt attempt = application.getCurrentAppAttempt();
      if (attempt == null || !lacksContainer(attempt, stoppedHosts)) continue;
      ApplicationAttemptId id = attempt.getAppAttemptId();
      withoutContainer.add(id);
      // The scheduler learns of a node's containers a moment after the node has registered.
      if (earlier.contains(id)) context.getDispatcher().getEventHandler().handle(new RMAppAttemptEvent(id, RMAppAttemptEventType.EXPIRE));
    }
  }

  /** After a restart, the ResourceManager waits for each ApplicationMaster that it remembers. */
  private boolean lacksContainer(RMAppAttempt attempt, List<String> stoppedHosts) {
    Container master = attempt.getMasterContainer();
    if (attempt.getAppAttemptState() != RMAppAttemptState.LAUNCHED || master == null) return false;
    boolean isNodeKnown = context.getRMNodes().containsKey(master.getNodeId()) || stoppedHosts.contains(master.getNodeId().getHost());
    return isNodeKnown && context.getScheduler().getRMContainer(master.getId()) == null;
  }

  @Override
  public void registerApplicationMaster(
      ApplicationAttemptId attempt, RegisterApplicationMasterRequest request, RegisterApplicationMasterResponse response)
      throws IOException, YarnException {
    next.registerApplicationMaster(attempt, request, response);
  }

  @Override
  public void allocate(ApplicationAttemptId attempt, AllocateRequest request, AllocateResponse response) throws YarnException {
    next.allocate(attempt, request, response);
  }

  @Override
  public void finishApplicationMaster(
      ApplicationAttemptId attempt, FinishApplicationMasterRequest request, FinishApplicationMasterResponse response) {
    next.finishApplicationMaster(attempt, request, response);
  }
}
