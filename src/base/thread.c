#include "base/thread.h"

#include <sched.h>
#include <unistd.h>

#include "base/fs.h"

/* Set here since the default follows `ulimit -s`, and counts against `ulimit -v`. */
#define STACK_SIZE (8 * MIB)

void mutex_lock(struct mutex *mutex)
{
	pthread_mutex_lock(&mutex->handle);
}

void mutex_unlock(struct mutex *mutex)
{
	pthread_mutex_unlock(&mutex->handle);
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
	pthread_cond_wait(&condition->handle, &mutex->handle);
}

void condition_wake_all(struct condition *condition)
{
	pthread_cond_broadcast(&condition->handle);
}

void once_run(struct once *once, void (*set_up)(void))
{
	pthread_once(&once->handle, set_up);
}

static cpu_set_t allowed_cores; /* empty if they are not known */

static void *enter(void *data)
{
	const struct thread *thread = data;

	if (CPU_COUNT(&allowed_cores) > 1)
		(void)sched_setaffinity(0, sizeof(allowed_cores), &allowed_cores);
	thread->run(thread->data);
	return NULL;
}

/* `cores` is where it may start; NULL for anywhere. */
static bool create(struct thread *thread, const cpu_set_t *cores)
{
	pthread_attr_t attributes;

	if (pthread_attr_init(&attributes))
		return false;
	bool started =
		!pthread_attr_setstacksize(&attributes, STACK_SIZE) &&
		!(cores && pthread_attr_setaffinity_np(&attributes, sizeof(*cores), cores)) &&
		!pthread_create(&thread->handle, &attributes, enter, thread);

	pthread_attr_destroy(&attributes);
	return started;
}

/*
 * Linux may leave a new thread to share its parent's core for milliseconds, while another is idle.
 * So the thread starts on any other, and is then free to move.
 */
static bool create_elsewhere(struct thread *thread)
{
	int own = cores_at_hand() > 1 ? sched_getcpu() : -1;
	cpu_set_t others = allowed_cores;

	if (own < 0 || CPU_COUNT(&others) < 2)
		return false;
	CPU_CLR((size_t)own, &others);
	return create(thread, &others);
}

bool thread_start(struct thread *out, void (*run)(void *data), void *data)
{
	*out = (struct thread){ .run = run, .data = data };
	out->started = create_elsewhere(out) || create(out, NULL);
	return out->started;
}

void thread_join(struct thread *thread)
{
	if (thread->started)
		pthread_join(thread->handle, NULL);
	thread->started = false;
}

/* A container that is given two cores' time on a large machine still sees all of its cores. */
static size_t cores_by_quota(void)
{
	struct arena scratch = { 0 };
	struct error ignored;
	struct slice text;
	uint64_t quota, period;
	size_t found = SIZE_MAX;

	if (!fs_read(&text, &scratch, "/sys/fs/cgroup/cpu.max", KIB, &ignored) &&
	    slice_eat_number(&quota, &text) && slice_eat(&text, " ") &&
	    slice_eat_number(&period, &text) && period)
		found = (size_t)((quota + period - 1) / period);
	arena_free(&scratch);
	return found;
}

static size_t core_count;

static void count_cores(void)
{
	long visible = sched_getaffinity(0, sizeof(allowed_cores), &allowed_cores)
			       ? sysconf(_SC_NPROCESSORS_ONLN)
			       : CPU_COUNT(&allowed_cores);
	size_t by_quota = cores_by_quota();

	core_count = visible < 1 || !by_quota ? 1 : MIN((size_t)visible, by_quota);
}

size_t cores_at_hand(void)
{
	static struct once counted = ONCE_INIT;

	once_run(&counted, count_cores);
	return core_count;
}

struct loop {
	int (*step)(void *data, size_t index, struct error *err);
	void *data;
	struct mutex mutex;
	size_t next;
	size_t end; /* the count, or the lowest index that failed */
	struct error *err;
};

static void run_steps(void *data)
{
	struct loop *loop = data;
	struct error err;

	mutex_lock(&loop->mutex);
	while (loop->next < loop->end) {
		size_t index = loop->next++;

		mutex_unlock(&loop->mutex);
		int rc = loop->step(loop->data, index, &err);
		mutex_lock(&loop->mutex);
		if (rc && index < loop->end) {
			loop->end = index;
			*loop->err = err;
		}
	}
	mutex_unlock(&loop->mutex);
}

int parallel_for(size_t count, size_t workers,
		 int (*step)(void *data, size_t index, struct error *err), void *data,
		 struct error *err)
{
	struct arena scratch = { 0 };
	struct loop loop = { step, data, MUTEX_INIT, 0, count, err };
	size_t helpers = count && workers ? MIN(count, workers) - 1 : 0;
	struct thread *threads = ARENA_ARRAY(&scratch, struct thread, helpers);

	for (size_t i = 0; i < helpers && thread_start(&threads[i], run_steps, &loop); i++)
		continue;
	run_steps(&loop);
	for (size_t i = 0; i < helpers; i++)
		thread_join(&threads[i]);
	arena_free(&scratch);
	return loop.end < count ? -1 : 0;
}
