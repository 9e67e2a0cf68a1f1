/* Finds a body's steps, and divides them into routines, regions and blocks. */
#include "lang/graph/kinds.h"

/* Deeper code is flattened, since compilers recurse on it. A longer run is cut into blocks, since AngelScript's
 * compiler searches all the variables in scope for each name. */
enum { MAX_DEPTH = 24, MAX_RUN = 32 };

typedef struct finder {
    chb_arena *arena;
    graph_steps starts, finished;
} finder;

static graph_step *add_step(finder *self, graph_node *node, graph_pin *input) {
    graph_step *step = NEW(self->arena, graph_step);
    *step = (graph_step){.node = node, .input = input};
    if (input) input->step = step;
    if (!node->plan->step || (input && input == graph_first_pin(&node->is.inputs, true))) node->plan->step = step;
    return step;
}

static void lead_to(finder *self, graph_step *step, graph_pin *output) {
    output->step = step;
    if (output->link) APPEND(self->arena, step->outputs, output);
}

/* Only a node's first input leads on. The others, such as a gate's `open`, change what it remembers. */
static graph_step *reach(finder *self, graph_node *node, graph_pin *input) {
    graph_step *step = add_step(self, node, input);
    FOR_EACH (i, node->is.outputs) {
        graph_pin *output = node->is.outputs.items[i];
        if (output->type || output->step) continue;
        if (output->flow == GRAPH_STARTS_LATER) {
            lead_to(self, add_step(self, node, NULL), output);
            APPEND(self->arena, self->starts, output->step);
        } else if (input == graph_first_pin(&node->is.inputs, true)) {
            lead_to(self, step, output);
        }
    }
    return step;
}

/* Depth first, the last output first, so that the reversed order is that of the pins. `number` counts outputs here. */
static void walk(finder *self, graph_step *start) {
    graph_steps path = {0};
    APPEND(self->arena, path, start);
    while (path.count) {
        graph_step *step = path.items[path.count - 1];
        if (step->number == step->outputs.count) {
            APPEND(self->arena, self->finished, path.items[--path.count]);
            continue;
        }
        graph_pin *output = step->outputs.items[step->outputs.count - ++step->number], *target = output->link;
        if (!target->step) APPEND(self->arena, path, reach(self, target->node, target));
        APPEND(self->arena, target->step->sources, output);
    }
}

static graph_step *common_dominator(graph_step *a, graph_step *b) {
    while (a && b && a != b) {
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a == b ? a : NULL;
}

/* The first pass knows only of the wires that lead forward. */
static bool refine_dominators(const graph_steps *steps, bool is_first) {
    bool has_changed = is_first;
    FOR_EACH (i, *steps) {
        graph_step *step = steps->items[i], *found = NULL;
        bool has_any = false;
        FOR_EACH (j, step->sources) {
            graph_step *source = step->sources.items[j]->step;
            if (is_first && source->order >= step->order) continue;
            found = has_any ? common_dominator(found, source) : source;
            has_any = true;
        }
        has_changed |= found != step->dominator;
        step->dominator = found;
    }
    return has_changed;
}

/* `number` is here the next that a step can give to those that it dominates. */
static void find_dominators(const graph_steps *steps) {
    for (bool is_first = true; refine_dominators(steps, is_first);) is_first = false;
    for (uint32_t i = steps->count; i--;) {
        graph_step *step = steps->items[i];
        step->size++;
        if (step->dominator) step->dominator->size += step->size;
    }
    uint32_t next = 0;
    FOR_EACH (i, *steps) {
        graph_step *step = steps->items[i];
        uint32_t *counter = step->dominator ? &step->dominator->number : &next;
        step->first = *counter;
        *counter += step->size;
        step->number = step->first + 1;
    }
}

static const graph_pin *forward_source(const graph_step *step) {
    FOR_EACH (i, step->sources)
        if (step->sources.items[i]->step->order < step->order) return step->sources.items[i];
    return NULL;
}

static bool opens_braces(const graph_pin *output) {
    return !graph_same_text(output->name, "then") || graph_find_pin(&output->node->is.outputs, "failed");
}

static void place_after(graph_step *step, const graph_pin *source) {
    const graph_step *before = source->step;
    const bool is_nested = source->flow == GRAPH_COMES_BACK;
    step->routine = before->routine;
    step->region = is_nested ? step : before->region;
    step->depth = before->depth + opens_braces(source);
    step->is_shared = is_nested && step->depth > MAX_DEPTH;
    step->run = before->run + 1;
    step->is_join = step->depth > MAX_DEPTH || step->run > MAX_RUN;
}

/* `only` is the one source that may come from outside the step's region. */
static bool is_entered_from_elsewhere(const graph_step *step, const graph_pin *only, bool looks_back) {
    FOR_EACH (i, step->sources) {
        const graph_pin *source = step->sources.items[i];
        if (source == only || (!looks_back && source->step->order >= step->order)) continue;
        if (source->flow == GRAPH_COMES_BACK || source->step->region != step->region) return true;
    }
    return false;
}

static void place(graph_step *step) {
    const graph_pin *source = forward_source(step);
    if (source && !step->is_shared) place_after(step, source);
    if (source && !step->is_shared) step->is_shared = is_entered_from_elsewhere(step, source, false);
    if (!source || step->is_shared) {
        step->routine = step->region = step;
        step->depth = 0;
        step->is_join = false;
    }
    step->is_join |= !step->is_shared && step->sources.count > 1;
    if (step->is_join || step == step->routine) step->run = 0;
    if (step->is_join && step != step->region) step->depth = step->region->depth + 2;
}

/* A wire that loops back from another region shares its target, and that moves all that follows. */
static bool place_all(const graph_steps *steps) {
    FOR_EACH (i, *steps) place(steps->items[i]);
    bool is_settled = true;
    FOR_EACH (i, *steps) {
        graph_step *step = steps->items[i];
        if (step->is_shared || !is_entered_from_elsewhere(step, forward_source(step), true)) continue;
        step->is_shared = true;
        is_settled = false;
    }
    return is_settled;
}

static void find_block(chb_arena *arena, graph_step *step) {
    FOR_EACH (i, step->sources) {
        const graph_pin *source = step->sources.items[i];
        step->is_loop |=
            source->step->order >= step->order && source->flow == GRAPH_GOES_ON && source->step->region == step->region;
    }
    step->is_join |= step->is_loop;
    step->block = step->is_join || step == step->routine ? step : forward_source(step)->step->block;
    if (step->is_join) APPEND(arena, step->region->joins, step);
    step->number = step->region->joins.count;
}

static void note_exits(const graph_step *step) {
    graph_step *block = step->block->region == step->region ? step->block : step->region;
    const graph_pins outputs = step->node->is.outputs;
    bool goes_on = false;
    FOR_EACH (i, outputs) {
        const graph_pin *output = outputs.items[i];
        if (output->type || output->step != step || output->flow == GRAPH_COMES_BACK) continue;
        const graph_step *target = output->link ? output->link->step : NULL;
        goes_on = true;
        block->may_end |= !target || target->region != step->region;
        if (target && target->is_join && target->order > block->farthest) block->farthest = target->order;
    }
    block->may_end |= step->node->is.may_block || (!goes_on && step->node->kind != &graph_return_kind);
}

static void find_certain_joins(const graph_step *first) {
    bool may_end = first->may_end && !first->is_join;
    uint32_t farthest = first->is_join ? 0 : first->farthest;
    FOR_EACH (i, first->joins) {
        graph_step *join = first->joins.items[i];
        if (join->is_loop) return;
        join->is_certain = !may_end && farthest <= join->order;
        may_end |= join->may_end;
        if (join->farthest > farthest) farthest = join->farthest;
    }
}

void graph_plan_steps(graph_class *graph, graph_body *body) {
    finder self = {.arena = graph->arena};
    FOR_EACH (i, body->nodes) body->nodes.items[i]->plan = NEW(graph->arena, graph_node_plan);
    FOR_EACH (i, body->nodes) {
        graph_node *node = body->nodes.items[i];
        if (node->kind && node->kind->style == GRAPH_EVENT && node->is.function)
            APPEND(self.arena, self.starts, reach(&self, node, NULL));
    }
    FOR_EACH (i, self.starts) walk(&self, self.starts.items[i]);
    graph_plan *plan = body->plan = NEW(graph->arena, graph_plan);
    for (uint32_t i = self.finished.count; i--;) {
        self.finished.items[i]->order = plan->steps.count;
        APPEND(self.arena, plan->steps, self.finished.items[i]);
    }
    plan->starts = self.starts;
    find_dominators(&plan->steps);
    while (!place_all(&plan->steps)) continue;
    FOR_EACH (i, plan->steps) find_block(self.arena, plan->steps.items[i]);
    FOR_EACH (i, plan->steps) note_exits(plan->steps.items[i]);
    FOR_EACH (i, plan->steps) find_certain_joins(plan->steps.items[i]);
}
