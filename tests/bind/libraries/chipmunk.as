// Chipmunk2D.

cpSpace@ space = cpSpaceNew();  // a debug build of the library greets here
cpBody@ ball;
array<cpShape@> shapes;

class Contacts {
    int count;
    cpBool Begin(cpArbiter@ arbiter, cpSpace@ where) {
        cpBody@ a, b;
        cpArbiterGetBodies(arbiter, a, b);
        if (a is ball || b is ball) count++;
        return cpTrue;
    }
}

void case_a_ball_lands_on_the_ground() {
    cpSpaceSetGravity(space, cpv(0, -100));
    shapes.insertLast(cpSpaceAddShape(space, cpSegmentShapeNew(cpSpaceGetStaticBody(space), cpv(-20, 0), cpv(20, 0), 0)));
    @ball = cpSpaceAddBody(space, cpBodyNew(1, cpMomentForCircle(1, 0, 5, cpvzero)));
    cpBodySetPosition(ball, cpVect(0, 15));
    shapes.insertLast(cpSpaceAddShape(space, cpCircleShapeNew(ball, 5, cpvzero)));
    Contacts contacts;
    @cpSpaceAddDefaultCollisionHandler(space).beginFunc = cpCollisionBeginFunc(contacts.Begin);
    for (int i = 0; i < 300; i++) cpSpaceStep(space, 1.0 / 60);
    println(formatFloat(cpBodyGetPosition(ball).y, "", 0, 0) + " " + contacts.count);  // > 5 1
}

void case_queries_and_iteration() {
    cpSpaceEachBody(space, function(body) { println("mass " + cpBodyGetMass(body)); });  // > mass 1
    cpPointQueryInfo info;
    cpShape@ nearest = cpSpacePointQueryNearest(space, cpv(0, 20), 100, CP_SHAPE_FILTER_ALL, info);
    println((nearest is shapes[1]) + " " + (info.shape is nearest) + " " + formatFloat(info.distance, "", 0, 0));  // > true true 10
    array<cpVect> square = {cpv(0, 0), cpv(2, 0), cpv(2, 2), cpv(0, 2)};
    println(cpAreaForPoly(4, square, 0) + " " + cpfsqrt(cpvlengthsq(cpv(3, 4))) + " " + (CP_PI > 3.14));  // > 4 5 true
}

void case_what_is_freed_is_an_exception() {
    cpSpaceFree(space);
    for (uint i = 0; i < shapes.length(); i++) cpShapeFree(shapes[i]);
    cpBodyFree(ball);
    refused(function() { cpSpaceStep(space, 1); });  // > The argument 'space' of cpSpaceStep has been freed
}
