// cglm, whose vectors and matrices are typedefs of arrays.

string shown(const vec3 &in v) { return int(floor(v.x + 0.5f)) + " " + int(floor(v.y + 0.5f)) + " " + int(floor(v[2] + 0.5f)); }

void case_its_vec3_is_the_standard_one() {
    vec3 a(1, 0, 0), crossed;
    glm_vec3_cross(a, vec3(0, 1, 0), crossed);
    glm_vec3_scale(crossed, 3, crossed);
    glm_vec3_add(crossed, GLM_YUP, crossed);
    println(shown(crossed + a) + " " + glm_vec3_dot(a, a));  // > 1 1 3 1
    Entity moved = Scene::CreateEntity("Moved");
    moved.transform.position = a;
    glm_vec3_add(moved.transform.position, crossed, crossed);
    println(shown(crossed));  // > 1 1 3
}

class Camera { int8 misaligning; mat4 view; array<vec4> rows(2); }

void case_matrices_are_aligned_and_changed_in_place() {
    Camera camera;
    camera.view = GLM_MAT4_IDENTITY;
    glm_translate(camera.view, vec3(1, 2, 3));
    glm_mat4_mul(camera.view, camera.view, camera.view);
    glm_vec4_add(camera.view[3], camera.view[0], camera.rows[1]);
    glm_vec4_copy(camera.rows[1], camera.view[2]);
    println(camera.view[3][1] + " " + camera.rows[1][0] + " " + camera.view[2][2]);  // > 4 3 6
    refused(function() { mat4 m; m[4][0] = 1; });  // > Index out of bounds
}

void case_quaternions_turn_vectors() {
    versor turn;
    glm_quatv(turn, glm_rad(90), GLM_ZUP);
    vec3 turned;
    glm_quat_rotatev(turn, vec3(2, 0, 0), turned);
    println(shown(turned));  // > 0 2 0
}

void case_the_struct_api_has_unions() {
    vec3s sum = glms_vec3_add(vec3s(1, 2, 3), GLMS_VEC3_ONE);
    mat4s scaled = glms_scale(glms_mat4_identity(), sum);
    println(sum.z + " " + sum.raw[0] + " " + scaled.m11 + " " + scaled.raw[2][2]);  // > 4 2 3 4
}
