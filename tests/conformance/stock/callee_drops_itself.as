// A method, delegate or lambda runs to its end, even if it drops the last reference to its own object or handle.
funcdef int Action();
Action@ action;
Agent@ agent;
array<Agent@> agents;
final class Agent {
    int id = 3;
    string name = "a name that is too long for any small buffer";
    int leave() { @action = null; @agent = null; agents.resize(0); return id + name.length(); }
}
final class Phoenix { int id = 8; ~Phoenix() { if (rises) @risen = this; rises = false; } }
Phoenix@ risen;
bool rises = true;

void main() {
    @agent = Agent(); println("method " + agent.leave());
    agents.insertLast(Agent()); println("element " + agents[0].leave());
    @action = Action(Agent().leave); println("delegate " + action());
    @action = function() { @action = null; return 1; }; println("lambda " + action());
    { Phoenix phoenix; }
    println("kept by its destructor " + risen.id);
    @risen = null;
}
