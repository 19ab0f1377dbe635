//! Methods, operator overloads, interfaces and templates.

use crate::values::assert_values;

#[test]
fn a_method_reads_and_writes_its_object() {
    assert_values(
        "struct Random {
             uint state;
             uint twice() { return next() + next(); }
             uint next() { return ++this.state; }
             uint peek() const { return state; }
             float scaled(float by = 2);
             static Random seeded(uint seed) { Random r = { seed }; return r; }
             float unused() { return ddx(state); }
         };
         RWStructuredBuffer<Random> stored; StructuredBuffer<Random> zeros;
         float Random::scaled(float by) { return state * by; }",
        &[
            ("Random r = Random::seeded(3); r.twice() * 10 + r.peek()", 95.0),
            ("stored[0].state = 4; stored[0].next(); stored[0].scaled(3)", 15.0),
            ("Random::seeded(7).peek() + zeros[0].peek()", 7.0),
        ],
    );
}

#[test]
fn a_struct_overloads_operators() {
    assert_values(
        "struct Complex {
             float re, im;
             Complex operator*(Complex b) { Complex c = { re * b.re - im * b.im, re * b.im + im * b.re }; return c; }
             Complex operator*(float by) { Complex c = { re * by, im * by }; return c; }
             bool operator==(Complex b) { return re == b.re && im == b.im; }
             float operator[](int i) { return i == 0 ? re : im; }
             float operator()(float x) { return re + im * x; }
         };",
        &[
            ("Complex i = { 0, one }; (i * i * 3).re", -3.0),
            ("Complex a = { 1, 2 }; a *= a; a[1] + (a == a) + a(10)", 42.0),
        ],
    );
}

#[test]
fn a_class_implements_an_interface_and_inherits_members() {
    assert_values(
        "interface Field { float at(float x); };
         class Slope : Field { float rise; float at(float x) { return rise * x; } };
         class Step : Slope { float base; float top() { return base + at(1); } };
         class Flat : Field { float at(float x) { return 9; } };
         float sum(Field a, Field b) { return a.at(1) + b.at(2); } float rise(Slope s) { return s.rise; }",
        &[
            ("Slope s = { 3 }; Flat f; sum(s, f) * 100 + sum(f, s)", 1215.0),
            ("Step s = { 2, 5 }; s.top() * 10 + rise(s)", 72.0),
        ],
    );
}

#[test]
fn a_template_has_an_instance_for_each_use() {
    assert_values(
        "template<typename T> T halve(T x) { return x / 2; } float halve(bool x) { return -1; }
         template<class T, int N> T last(vector<T, N> v) { return v[N - 1]; }
         template<typename T, uint N> T total(T all[N]) { T sum = 0; for (uint i = 0; i < N; i++) sum += all[i]; return sum; }
         template<int TIMES = 2> float scale(float x) { return x * TIMES; }
         template<typename T> void swap(inout T a, inout T b) { T c = a; a = b; b = c; }
         template<typename T, int N> struct Stack { T items[N]; int count; void push(T x) { items[count++] = x; } T top() { return items[count - 1]; } };
         template<typename T> T first(RWStructuredBuffer<T> from) { return from[0]; } RWStructuredBuffer<float2> pairs;",
        &[
            ("halve(5) + halve(5 * one) + halve(float2(0, 8)).y + halve<float>(1) + halve(true)", 8.0),
            ("last(int3(1, 2, 3)) + last(float2(0, 0.5))", 3.5),
            ("float2 all[2] = { 1, 2, 3, 4 }; total(all).y", 6.0),
            ("scale(one) + scale<1 + 2>(one)", 5.0),
            ("Stack<vector<float, 2>, 3> a = (Stack<float2, 3>)0, b = a; a.push(4); swap(a, b); b.top().y + a.count", 4.0),
            ("pairs[0] = 6; first(pairs).y", 6.0),
        ],
    );
}

#[test]
fn an_inherited_method_calls_the_methods_of_its_own_class() {
    assert_values(
        "static float size = 9;
         struct Base { float size; float kind() { return size; } float both() { return kind() + this.kind(); } void grow() { size++; } };
         struct Derived : Base { float extra; float kind() { Base::grow(); return 10 * Base::kind(); } };
         struct Empty { float two() { return 2; } }; struct Pair : Empty { float x, y; };
         void grow(inout Base b) { b.size += 2; } void reset(out Base b) { b.size = 1; }",
        &[
            ("Derived d = { 3, 5 }; d.both()", 6.0),
            ("Derived d = { 3, 5 }; float kind = d.kind(); kind + d.size", 44.0),
            ("Pair p = { 3, 4 }; p.x * 10 + p.y + p.two()", 36.0),
            ("Derived d = { 3, 7 }; grow(d); d.size * 10 + d.extra", 57.0),
            ("Derived d = { 3, 7 }; reset(d); d.size * 10 + d.extra", 17.0),
        ],
    );
}

#[test]
fn a_method_writes_its_object_through_any_function() {
    assert_values(
        "struct State { float time; }; void step(inout State s, float dt) { s.time += dt; }
         void put(out float to, float x); void put(out float to, float x) { to = x; }
         static const int N = ~-3; void fill(out float all[N]) { all[0] = 5; all[1] = 6; }
         struct Clock {
             State state; float marks[2];
             void tick() { step(state, 1); }
             void mark() { put(marks[0], D3DCOLORtoUBYTE4(one.xxxx).x); }
             void refill() { fill(marks); }
         };
         RWByteAddressBuffer counter; struct Ticket { uint number; void take() { counter.InterlockedAdd(0, 1, number); } };",
        &[
            ("Clock c = { 3, 0, 0 }; c.tick(); c.state.time", 4.0),
            ("Clock c = { 3, 0, 0 }; c.mark(); c.marks[0]", 255.0),
            ("Clock c = { 3, 0, 0 }; c.refill(); c.marks[1]", 6.0),
            ("counter.Store(0, 5); Ticket ticket = { 0 }; ticket.take(); ticket.number", 5.0),
        ],
    );
}

#[test]
fn a_method_sees_only_the_overloads_above_it() {
    assert_values(
        "float half_of(float x) { return x / 2; } struct Cell { int n; float get() { return half_of(n); } };
         float half_of(int x) { return x / 2; }",
        &[("Cell c = { 5 }; c.get() + half_of(c.n) * 10", 22.5)],
    );
}

#[test]
fn a_static_member_may_be_defined_outside_its_struct() {
    assert_values(
        "struct Ids { static uint next; static const float GAP; float base; float take() { return base + GAP * next++; } };
         static uint Ids::next = 4; const float Ids::GAP = 0.5;",
        &[("Ids ids = { 10 }; ids.take(); ids.take() + Ids::GAP", 13.0)],
    );
}

#[test]
fn a_templates_value_has_the_type_of_its_parameter() {
    assert_values(
        "template<uint N> float wrap(int x) { return x % N; } template<bool B> float flag() { return B; }",
        &[("wrap<4>(-7 * one)", 1.0), ("flag<2>()", 1.0)],
    );
}

#[test]
fn a_static_method_is_found_through_its_structs_namespace() {
    assert_values(
        "CGPROGRAM
        namespace Birds {
            namespace IO { struct Data { float speed; }; }
            struct Flock { float speed; static Flock make(const IO::Data data) { Flock f; f.speed = data.speed * 2; return f; } };
        }",
        &[("Birds::IO::Data data = { 3 }; const Birds::Flock flock = Birds::Flock::make(data); flock.speed", 6.0)],
    );
}

#[test]
fn a_method_may_change_an_object_that_cannot_be_written() {
    assert_values(
        "struct Rng { uint state; float next() { return ++state; } static Rng at(uint s) { Rng r = { s }; return r; } };
         struct Both { Rng first; }; struct Dice : Rng { float sides; }; StructuredBuffer<Rng> saved;
         Rng makeRng(uint s) { return Rng::at(s); } Both both() { Both b = { 5 }; return b; } Dice dice() { return (Dice)6; }
         float draw(const Rng r) { return r.next() + r.next(); }",
        &[
            ("makeRng(3).next() + Rng::at(1).next() * 10", 24.0),
            ("both().first.next() * 10 + dice().next()", 67.0),
            ("Rng a = { 1 }, b = { 2 }; (one > 0 ? a : b).next() + ((Rng)7).next()", 10.0),
            ("saved[0].next() + draw(makeRng(1))", 5.0),
            ("Both all[1] = { 1 }; (all[0]).first.next(); all[0].first.next()", 3.0),
        ],
    );
}

#[test]
fn a_static_local_exists_once_for_each_function() {
    assert_values(
        "struct Base { float v; float count() { static int n = 0; return ++n; } }; struct Derived : Base { float w; };
         RWStructuredBuffer<float> first, second; float visit(RWStructuredBuffer<float> it) { static int n = 10; return ++n + it[0]; }
         template<class T> float each(T x) { static T n = 0; n += x; return n; }
         float blocks() { float sum = 0; { static int n = 1; sum += n++; } { const int K = 10; static int n = K; sum += n++; } return sum; }",
        &[
            ("Base b = { 1 }; Derived d = { 1, 2 }; b.count(); d.count()", 2.0),
            ("visit(first); visit(second)", 12.0),
            ("each(1); each(0.5); each(1) * 10 + each(0.5)", 21.0),
            ("blocks(); blocks()", 13.0),
        ],
    );
}

#[test]
fn a_methods_prototype_gives_its_default_arguments() {
    assert_values(
        "struct S { float v; float add(float a, float b = 2); float add(float2 a, int b = 7); };
         float S::add(float x, float y) { return v + x + y; } float S::add(float2 x, int y) { return y; }",
        &[("S s = { 10 }; s.add(1) * 10 + s.add(one.xx)", 137.0), ("S s = { 10 }; s.add(1, 5)", 16.0)],
    );
}
