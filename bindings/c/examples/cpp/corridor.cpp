// Three files of pedestrians walk towards an exit sign. Who can see it past the people in front?

#include <crowdsense.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

// The simulation's own struct, in doubles. The library reads it in place.
struct Thing {
    double position[2];
    double heading[2];
    double radius;
    uint32_t category;
};

constexpr uint32_t person = 1, sign = 2;

void check(CrowdsenseStatus status) {
    if (status != CROWDSENSE_STATUS_OK) throw std::runtime_error(crowdsense_error_message());
}

template <class Struct> Struct defaults() {
    Struct settings{};
    settings.size = sizeof settings;
    return settings;
}

template <class Handle> using Owned = std::unique_ptr<Handle, void (*)(Handle *)>;

template <class Handle, class Create, class... Arguments>
Owned<Handle> own(Create create, void (*destroy)(Handle *), Arguments... arguments) {
    Handle *handle;
    check(create(arguments..., &handle));
    return {handle, destroy};
}

void run() {
    std::vector<Thing> things{{{20, 0}, {-1, 0}, 0, sign}};
    for (double x : {2.0, 4.0, 6.0})
        for (double y : {-3.0, 0.0, 3.0}) things.push_back({{x, y}, {1, 0}, 0.25, person});

    const auto engine_settings = defaults<CrowdsenseEngineSettings>();
    const auto open_ground = defaults<CrowdsenseSceneSettings>();
    const auto engine = own(crowdsense_engine_new, crowdsense_engine_free, &engine_settings);
    const auto scene = own(crowdsense_scene_new, crowdsense_scene_free, &open_ground);
    const auto sightings = own(crowdsense_sightings_new, crowdsense_sightings_free);
    const auto watchers = own(crowdsense_watchers_new, crowdsense_watchers_free);

    const float fov = 120, range = 30;
    auto observers = defaults<CrowdsenseObservers>();
    observers.count = things.size();
    observers.dimensions = 2;
    observers.position = crowdsense_column_of_doubles(things[0].position, sizeof(Thing));
    observers.forward = crowdsense_column_of_doubles(things[0].heading, sizeof(Thing));
    observers.full_fov_degrees = crowdsense_column(&fov, 0);
    observers.range = crowdsense_column(&range, 0);
    observers.filter = crowdsense_column(&sign, 0);

    auto targets = defaults<CrowdsenseTargets>();
    targets.count = things.size();
    targets.position = observers.position;
    targets.body_radius = crowdsense_column_of_doubles(&things[0].radius, sizeof(Thing));
    targets.category = crowdsense_column(&things[0].category, sizeof(Thing));

    auto sight = defaults<CrowdsenseSight>();
    sight.observers = &observers;
    sight.targets = &targets;
    sight.is_crowd = true;

    check(crowdsense_engine_see(engine.get(), scene.get(), &sight, sightings.get()));
    check(crowdsense_sightings_invert(sightings.get(), watchers.get()));
    CrowdsenseWatcherList readers;
    check(crowdsense_watchers_list(watchers.get(), 0, &readers));
    std::cout << readers.count << " of " << things.size() - 1 << " see the sign\n";

    CrowdsenseVerdict verdict;
    check(crowdsense_engine_explain(engine.get(), scene.get(), &sight, 2, 0, &verdict));
    std::cout << "for pedestrian 2 it is " << verdict.text << '\n';
}

} // namespace

int main() try {
    run();
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
