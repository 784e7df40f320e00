package cardring.model;

import cardring.engine.Task;
import java.io.Serializable;

/** Replaces the JDK's class, so that the scheduler knows who holds each lock. */
public abstract class AbstractOwnableSynchronizer extends Identified implements Serializable {
    private static final long serialVersionUID = 1L;

    private transient Thread owner;

    protected AbstractOwnableSynchronizer() {}

    protected final void setExclusiveOwnerThread(Thread thread) {
        owner = thread;
        Task me = Task.current();
        me.scheduler.locks.own(me, this, thread != null);
    }

    protected final Thread getExclusiveOwnerThread() {
        return owner;
    }
}
